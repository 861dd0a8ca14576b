import type { demo as english } from "../en/demo.js";

export const demo: typeof english = {
  introduction: "내장 서버 두 개를 실제 프로세스로 실행했습니다: 정상 서버와 결함이 있는 다음 릴리스입니다.",
  checks: {
    healthy: "정상 서버는 통과하고, 그 도구 목록이 기준선이 됩니다",
    invalidInput: "잘못된 입력은 호출 전에 차단됩니다",
    timeout: "호출 시간이 초과되어도 같은 연결이 계속 동작합니다",
    toolError: "도구 자체의 오류를 프로토콜 오류와 구별합니다",
    rejectedOutput: "도구의 스키마에 맞지 않는 출력은 거부됩니다",
    annotation: "읽기 전용이라고 주장하는 도구도 호출하지 않습니다",
    redaction: "인수와 결과에서 비밀 값을 가립니다",
    drift: "도구가 기준선과 달라졌습니다",
    conformance: "트래픽이 명세를 위반합니다",
  },
  allSeen: "심어 둔 결함을 모두 찾았습니다.",
  someMissed: "예상한 결과가 나오지 않았습니다. MCP Workbench 또는 설치 상태의 문제입니다.",
  open: (file) => `전체 보고서는 ${file} 파일에서 볼 수 있습니다.`,
  next: "이제 직접 만든 서버에 사용해 보세요:",
};
