import type { tests as english } from "../en/tests.js";

export const tests: typeof english = {
  suite: "스위트",
  suites: "스위트 목록",
  noSuites: "이 프로젝트에는 아직 스위트가 없습니다",
  noSuitesHelp: (folder) => `여기서 새로 만들거나, 결과에서 "테스트로 저장"을 누르세요. ${folder} 폴더에 저장됩니다.`,
  noSuchFile: "그런 파일이 없습니다",
  newSuite: "새 스위트",
  create: "만들기",
  content: "내용",
  kinds: { generated: "서버에서 생성", starter: "기본 예제" },
  kindHelp: {
    generated: (server) =>
      `${server}의 도구, 리소스, 프롬프트마다 테스트를 만듭니다. 지금은 도구를 호출하지 않으며, 부작용이 있을 수 있는 도구는 건너뛰도록 작성합니다.`,
    starter: (server) => `고쳐 쓸 수 있는 ${server} 테스트 몇 개입니다.`,
  },
  demoStarter: "고쳐 쓸 수 있는 데모 서버 테스트 몇 개입니다. 서버를 연결하면 그 서버에서 스위트를 생성할 수 있습니다.",

  runAll: "모두 실행",
  runFailed: "실패만 실행",
  runFile: "파일 실행",
  runTest: "이 테스트 실행",
  runNamed: (id) => `${id} 실행`,
  showInFile: "파일에서 보기",
  options: "옵션",
  fields: { tags: "태그", ids: "ID", timeout: "제한 시간 (ms)" },
  bail: "첫 실패에서 중지",
  updateSnapshots: "스냅샷 갱신",
  againstServer: (name) => `${name} 서버로 실행`,

  editor: (file) => `${file} 내용`,
  unsaved: "저장 안 됨",
  discard: "내 변경 버리기",
  changedElsewhere: "편집을 시작한 뒤 다른 곳에서 이 파일이 바뀌었습니다. 입력한 내용은 저장되지 않았습니다.",
  deletedElsewhere: "편집을 시작한 뒤 이 파일이 삭제되었습니다. 입력한 내용은 저장되지 않았습니다.",
  takeTheirs: "바뀐 파일 불러오기",
  keepMine: "그래도 내 내용 저장",
  problems: "문제",
  line: (number) => `${number}행`,
  valid: (count) => `올바름, 테스트 ${count}개`,
  keys: (modifier) => `${modifier} Shift Enter: 커서 위치의 테스트 실행`,
};
