import type { fuzz as english } from "../en/fuzz.js";

export const fuzz: typeof english = {
  replay: (seed) => `같은 호출을 반복하려면 다음 옵션을 추가하세요: --seed ${seed}`,
  nothingToSave: (file) => `저장할 결함이 없어 ${file} 파일을 작성하지 않았습니다.`,
};
