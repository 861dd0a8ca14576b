import type { web as english } from "../en/web.js";

export const web: typeof english = {
  commands: { ui: "브라우저에서 서버를 탐색하고 테스트합니다" },
  options: {
    uiPort: "사용할 포트. 0이면 빈 포트를 고릅니다 (기본값: 8000, 사용 중이면 빈 포트)",
    noOpen: "브라우저를 열지 않고 링크만 출력합니다",
  },
  running: "MCP Workbench 실행 중:",
  howToStop: "이 링크가 있으면 누구나 내 권한으로 명령을 실행할 수 있습니다. Ctrl-C로 종료합니다.",
  noBrowser: "브라우저를 열지 못했습니다. 링크를 직접 여세요.",
  portTaken: (port) =>
    `포트 ${port}이(가) 사용 중이어서 다른 포트를 씁니다. ${port}에 등록한 OAuth 리디렉션은 여기로 오지 않습니다.`,
  exposed: (host) =>
    `${host}에서 수신하므로 다른 컴퓨터도 연결할 수 있습니다. 프록시가 TLS를 더하지 않으면 토큰은 암호화되지 않습니다.`,
  callback: {
    received: { title: "MCP Workbench가 응답을 받았습니다", help: "이 창을 닫아도 됩니다." },
    unknown: {
      title: "이 응답을 기다리는 로그인이 없습니다",
      help: "취소되었거나 시간이 지났거나 이미 끝났습니다. MCP Workbench에서 다시 시작하세요.",
    },
  },
};
