import { conformance } from "../../../../src/base/text/locales/ko/conformance.js";
import { diff } from "../../../../src/base/text/locales/ko/diff.js";
import { lint } from "../../../../src/base/text/locales/ko/lint.js";
import { report } from "../../../../src/base/text/locales/ko/report.js";
import type { checks as english } from "../en/checks.js";

export const checks: typeof english = {
  report: { ...report, strict: (count) => `경고도 실패로 처리하므로 발견 사항 ${count}개로 실행이 실패했습니다.` },
  diff,
  lint,
  sections: conformance.sections,

  outcomes: { failed: "실패", warning: "경고", note: "참고", passed: "통과", skipped: "건너뜀" },
  verdicts: { passed: "통과", failed: "실패", stopped: "중지됨", nothingRan: "실행된 테스트 없음" },
  results: "결과",
  details: "세부 정보",
  filter: "필터",
  show: "표시",
  all: "전체",
  running: "실행 중",
  progress: (done, total) => `${total.toLocaleString("ko")}개 중 ${done.toLocaleString("ko")}개`,
  stop: "중지",
  download: "보고서 내려받기",
  expected: "기댓값",
  actual: "실제 값",
  wholeValues: "전체 값",
  result: "응답",
  frames: (count) => `프레임 ${count}개`,
  attempts: (count) => `${count}회 시도`,
  strict: "경고도 실패로 처리",
  wholeNumber: "0보다 큰 정수를 입력하세요.",
  file: "파일",
  fileHint: "프로젝트 폴더 안의 경로입니다.",
  save: "저장",
  done: "완료",

  conformanceView: {
    action: "검사 실행",
    title: "이 서버가 명세를 지키는지 검사합니다",
    help: "서버가 지원하는 리비전마다 별도의 연결로 검사합니다. 허용하지 않은 도구는 호출하지 않습니다.",
  },
  revision: "리비전",
  revisions: { auto: "모든 리비전", legacy: "레거시 리비전" },
  allowed: (count) => (count === 0 ? "허용한 도구 없음" : `도구 ${count}개 허용`),
  allowTitle: "호출해도 되는 도구",
  allowHelp:
    "호출이 필요한 규칙은 도구를 허용할 때까지 건너뜁니다. 허용한 도구는 올바른 인수와 잘못된 인수로 여러 번 호출되므로, 그래도 해가 없는 도구만 허용하세요.",
  allowReadOnly: "읽기 전용이라고 밝힌 도구 허용",
  allowNone: "모두 해제",
  claimsReadOnly: "읽기 전용이라고 밝힘",
  destructive: "파괴적",
  readsAsGlob: "이름이 글롭 패턴으로 읽힘",

  lintView: {
    action: "린트 실행",
    title: "어느 호스트가 이 도구들을 받아들이는지 확인합니다",
    help: "도구와 호스트마다 문제없는지, 알림 없이 변경되는지, 거부되는지와 토큰 비용을 보여 줍니다. 도구는 호출하지 않습니다.",
  },
  serverName: "호스트 등록 이름",
  serverNameHelp: "사용자의 호스트 설정에 적힌 서버 키입니다. 호스트가 도구 이름 앞에 붙입니다",
  budget: "토큰 한도",
  modes: "선택 모드 포함",
  tokens: (count) => `약 ${count} 토큰`,
  tokensInAll: (count) => `모두 약 ${count} 토큰`,
  receives: (host) => `${host}에서 모델이 받는 내용`,
  knownAs: (name) => `호스트에 등록된 서버 이름을 "${name}"(으)로 가정했습니다.`,
  noFindings: "발견된 문제가 없습니다.",

  diffView: {
    action: "비교",
    title: "스냅샷 이후 무엇이 바뀌었는지 확인합니다",
    help: "호환성을 깨는 스키마 변경에는 그것을 증명하는 인수나 결과가 반례로 붙습니다. 도구는 호출하지 않습니다.",
  },
  noSnapshot: { title: "이 프로젝트에는 스냅샷이 없습니다", help: "지금 저장해 두고, 서버를 바꾼 뒤에 비교하세요." },
  snapshot: "스냅샷",
  saveSnapshot: "스냅샷 저장",
  snapshotHelp: "서버가 나열하고 선언하는 내용을 기록합니다. 서버 소스와 함께 커밋하세요.",
  savedSnapshot: (file) => `${file} 파일을 저장했습니다.`,
  replace: "덮어쓰기",
  willReplace: "이미 있는 스냅샷입니다. 덮어쓰면 그 뒤의 모든 변경을 받아들이게 됩니다.",
  unchanged: "서버가 스냅샷과 같습니다",
  inputWitness: "반례: 전에는 유효했지만 이제는 유효하지 않은 인수",
  outputWitness: "반례: 전에는 나올 수 없었지만 이제는 나올 수 있는 결과",
};
