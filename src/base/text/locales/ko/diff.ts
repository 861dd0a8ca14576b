import type { diff as english } from "../en/diff.js";

export const diff: typeof english = {
  headings: { error: "호환성을 깨는 변경", warning: "확인이 필요한 변경", note: "안전한 변경" },
  witness: "반례",
  wording: "문구",
  also: "같은 변경",
  noChanges: "변경 없음",
  counts: (breaking, warnings, safe) => `호환성을 깨는 변경 ${breaking}건, 경고 ${warnings}건, 안전한 변경 ${safe}건`,
  compared: (count) => `${count}개 비교`,
  notCompared: "가려져 있어 비교하지 않은 곳",
  more: (count) => `… 외 ${count}건 (--verbose로 모두 표시)`,
};
