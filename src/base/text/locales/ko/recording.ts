import type { recording as english } from "../en/recording.js";

export const recording: typeof english = {
  commands: {
    record: "호스트와 서버 사이에서 트레이스를 기록합니다",
    replay: "트레이스를 모의 서버로 제공합니다",
  },
  options: {
    recordOutput: "기록할 트레이스 파일. 이미 있으면 번호를 붙인 이름을 씁니다",
    recordListen: "--url과 함께: 호스트가 접속할 루프백 포트 (0이면 빈 포트)",
    replayListen: "stdio 대신 이 루프백 포트에서 HTTP로 제공 (0이면 빈 포트)",
    replayStrict: "트레이스에 없는 요청이 있었으면 1로 종료",
    checkFrom: "서버를 실행하지 않고 트레이스의 양쪽을 검사",
    generateFrom: "서버를 실행하지 않고 트레이스의 호출로 작성",
  },
  displaced: (wanted, file) =>
    `그사이 다른 명령이 ${wanted}에 트레이스를 기록해서, 이 트레이스는 ${file}에 저장했습니다.`,
  numbered: (wanted, taken) => `${wanted} 파일이 이미 있어 이번 트레이스는 ${taken}에 기록합니다.`,
  goesOn: "통신은 계속되지만 더 이상 기록되지 않습니다.",
  recordingAt: (url, file) =>
    `호스트에 이 URL을 지정하세요: ${url}\n${file}에 기록 중입니다. 멈추려면 Ctrl-C를 누르세요.`,
  masks: (places) =>
    `트레이스에 가려진 값이 있습니다. 요청에서는 비교하지 않고, 결과에서는 가려진 채로 재생합니다: ${places}.`,
  replayingAt: (url, requests) => `기록된 요청 ${requests}개를 제공합니다: ${url}\n멈추려면 Ctrl-C를 누르세요.`,
};
