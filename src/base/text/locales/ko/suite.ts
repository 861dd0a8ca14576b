import type { suite as english } from "../en/suite.js";

export const suite: typeof english = {
  valid: (tests) => `유효함, 테스트 ${tests}개`,
  validConfig: (servers, host = "호스트") => `유효한 ${host} 설정, 서버 ${servers}개`,
  validFile: { "registry-entry": "유효한 MCP Registry 항목", "bundle-manifest": "유효한 MCPB 매니페스트" },
  generated: (file, tests, skipped) =>
    `${file} 파일을 작성했습니다: 테스트 ${tests}개, 그중 ${skipped}개는 건너뜁니다.`,
  runIt: (command) => `실행 방법: ${command}`,
  ciStep: "이 파일들을 커밋하세요. CI에서는 서버와 MCP Workbench를 설치한 뒤 이 단계를 추가합니다:",
  noResult: "검사할 결과가 없습니다.",
  needsDeep: "--allow-side-effects 옵션은 --depth deep 없이는 효과가 없습니다.",
  wouldNotRun: "현재 상태로는 실행되지 않습니다.",
  watching: "변경 사항을 감시하는 중입니다.",
  watchKeys: "Enter: 전체 실행 · f: 실패한 테스트 실행 · u: 스냅샷 갱신 · q: 종료",
  changed: (file) => `변경됨: ${file}`,
  notWatched: (folder: string, reason: string): string =>
    `${folder} 폴더를 감시하지 못합니다: ${reason}. --watch-path로 서버 소스를 지정하세요.`,
  reporters: "리포터",
  commands: "명령",
  assertions: "검증 종류",
  builtIn: "내장",
  none: "(없음)",
};
