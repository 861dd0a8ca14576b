import { ko as command } from "../../../../src/base/text/locales/ko/index.js";
import type { en } from "./en.js";

export const ko: typeof en = {
  command,

  showOutput: "출력 보기",
  openSettings: "설정 열기",
  manageTrust: "작업 영역 신뢰 관리",
  untrusted: "스펙은 프로그램을 시작하므로, 신뢰하지 않는 작업 영역에서는 아무것도 실행하지 않습니다.",
  notFound: (name) => `작업 영역의 node_modules와 PATH에 "${name}" 명령이 없습니다.`,
  noSuchFile: (path) => `mcpWorkbench.cliPath가 가리키는 파일이 없습니다: ${path}.`,
  howToInstall:
    'MCP Workbench를 클론한 폴더에서 "npm install --global ."을 실행하거나, mcpWorkbench.cliPath에 명령의 경로를 지정하세요.',

  noActiveFile: "먼저 스펙을 여세요.",
  notOnDisk: "먼저 스펙을 파일로 저장하세요.",
  notSaved: (file) => `${file} 파일을 저장하지 못해 실행하지 않았습니다.`,
  notASpec: (file, apiVersion) =>
    `${file} 파일은 스펙이 아닙니다. 최상위에 "apiVersion: ${apiVersion}" 항목이 없습니다.`,
  noSpecs: "이 작업 영역에는 mcpWorkbench.specGlob에 맞는 스펙이 없습니다.",
  nothingToRefresh: "아직 실행한 것이 없어 다시 실행할 것이 없습니다.",
  running: "스펙 실행 중",
  cancelled: "실행이 취소되었습니다.",
  specs: (count) => `스펙 ${count}개`,
  couldNotRun: (count) => `스펙 ${count}개를 실행하지 못했습니다.`,
  couldNotBeRun: "실행하지 못함",
  marks: { passed: "통과", failed: "실패", error: "오류", skipped: "건너뜀", warning: "경고", note: "참고" },
  notRun: (reason) => `실행되지 않음: ${reason}`,
  noResult: "보고서에 이 테스트의 결과가 없습니다.",
  runProfile: "실행",
  updateSnapshots: "스냅샷 갱신",
  confirmUpdate: (what) => `${what}의 저장된 스냅샷을 서버의 응답으로 바꿀까요?`,

  askTransport: "서버에 어떻게 연결하나요?",
  transports: {
    stdio: "프로그램을 시작합니다",
    "streamable-http": "URL에 연결합니다",
    sse: "이전 방식인 HTTP+SSE로 URL에 연결합니다",
  },
  byName: "이름으로",
  byNameDetail: "workbench.config.yaml 또는 호스트 설정 파일의 항목",
  askName: "서버 이름",
  askCommand: "서버를 시작하는 프로그램",
  askArguments: "공백으로 구분한 인수. 공백이 있는 인수는 따옴표로 감싸세요",
  openQuote: "닫히지 않은 따옴표가 있습니다.",
  required: "비워 둘 수 없습니다.",
  askUrl: "서버 URL",
  badUrl: "http:// 또는 https://로 시작하는 URL을 입력하세요.",
  askAccess: "서버에 헤더나 로그인이 필요한가요?",
  goOn: "계속",
  headersSoFar: (names) => `${names} 포함`,
  noHeaders: "헤더와 로그인 없이",
  bearer: "Bearer 토큰 추가",
  header: "헤더 추가",
  oauth: "OAuth로 로그인",
  askToken: "토큰. 저장되지 않습니다",
  askHeaderName: "헤더 이름",
  badHeaderName: "헤더 이름에는 영문자, 숫자, -나 _ 같은 기호만 쓸 수 있습니다.",
  askHeaderValue: (name) => `${name}의 값`,

  generate: "서버에서 스펙 생성",
  askDepth: "테스트를 어떻게 작성할까요?",
  depths: {
    shallow: "서버의 목록만 사용합니다. 도구를 호출하지 않습니다",
    deep: "무해해 보이는 도구는 호출도 해 봅니다",
  },
  generating: "스펙 생성 중",
  notes: (count) => `출력에 참고 사항 ${count}개가 있습니다.`,

  conformance: "서버의 명세 준수 검사",
  conformanceOf: (server) => `${server}의 명세 준수`,

  startingWebUi: "웹 UI 시작 중",
  webUi: "MCP Workbench UI",
  webUiRunning: (origin) => `웹 UI가 ${origin}에서 실행 중입니다.`,
  copyLink: "링크 복사",
  stopWebUi: (origin) => `${origin}의 웹 UI 중지`,
};
