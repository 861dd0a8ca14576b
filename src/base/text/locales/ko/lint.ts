import type { lint as english } from "../en/lint.js";

export const lint: typeof english = {
  tool: "도구",
  tokens: "토큰",
  server: "서버 공통",
  cells: { fine: "문제없음", changed: "알림 없이 변경됨", unconfirmed: "거부된다는 보고 있음", refused: "거부됨" },
  tools: (count) => `도구 ${count}개`,
  moreTools: (count) => `… 외 도구 ${count}개, 이보다 심각한 것은 없음 (--verbose로 모두 표시)`,
  knownAs: (name) => `호스트에 등록된 서버 이름을 "${name}"(으)로 가정했습니다 (--server-name).`,
  observed: {
    connected: (host) => `${host}에서 관찰한 결과:`,
    notConnected: (host) => `${host}에서 관찰한 결과: 연결하지 못했습니다.`,
    outcomes: {
      kept: "유지됨",
      renamed: "이름 바뀜",
      changed: "변경됨",
      dropped: "누락됨",
      hidden: "앱 전용",
      unlisted: "이 호스트의 목록에 없음",
    },
    renamedTo: (name) => `이름이 ${name}(으)로 바뀜`,
    cutTo: (count) => `호출했으나 결과가 ${count}자로 잘림`,
    calls: {
      whole: "호출했고 모델이 결과를 모두 받음",
      structured: "호출했고 모델이 structuredContent만 받음",
      emptied: "호출했으나 결과가 비워짐",
      refused: "호출이나 그 결과가 거부됨",
      unanswered: "호출했으나 서버가 응답하지 않음",
      unjudged: "호출했으나 서버가 최종 결과를 주지 않음",
      skipped: "호출하지 않음",
    },
    more: (count) => `… 외 ${count}개`,
  },
  noTools: "서버에 도구가 없습니다.",
  notesHint: "--verbose를 주면 위치와 모델이 실제로 받는 내용을 보여 줍니다.",
  unchecked: "도구 정의만으로는 알 수 없어 검사하지 않는 규칙:",
};
