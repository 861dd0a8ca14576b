import type { lint as english } from "../en/lint.js";

export const lint: typeof english = {
  tool: "도구",
  tokens: "토큰",
  server: "서버 공통",
  cells: { fine: "문제없음", changed: "알림 없이 변경됨", unconfirmed: "거부된다는 보고 있음", refused: "거부됨" },
  tools: (count) => `도구 ${count}개`,
  moreTools: (count) => `… 외 도구 ${count}개, 이보다 심각한 것은 없음 (--verbose로 모두 표시)`,
  knownAs: (name) => `호스트에 등록된 서버 이름을 "${name}"(으)로 가정했습니다 (--server-name).`,
  noTools: "서버에 도구가 없습니다.",
  notesHint: "--verbose를 주면 위치와 모델이 실제로 받는 내용을 보여 줍니다.",
  unchecked: "도구 정의만으로는 알 수 없어 검사하지 않는 규칙:",
};
