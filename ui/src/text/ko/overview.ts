import { check } from "../../../../src/base/text/locales/ko/check.js";
import type { overview as english } from "../en/overview.js";

export const overview: typeof english = {
  action: "점검",
  title: "이 서버는 준비되었을까요?",
  help: "명세, 호스트, 프로젝트의 스냅샷과 스위트를 한 번에 판정합니다. 도구를 허용하면 호출과 퍼징도 합니다.",
  allowHelp:
    "허용한 도구는 퍼징 대상이 되어 올바른 인수와 잘못된 인수로 백 번쯤 호출됩니다. 그래도 해가 없는 도구만 허용하세요.",
  allow: "도구 허용",
  runSuites: "프로젝트의 스위트 실행",
  parts: "점검 항목",
  ran: "끝남",
  back: "개요",
  notChecked: check.notChecked,
  showFolded: (what) => `${what}도 표시`,
  showAll: "모두 자세히 표시",
  fix: "해결 방법:",
  open: (tool) => `${tool} 열기`,
  openWith: (tool) => `이 인수로 ${tool} 열기`,
  saveHelp: "결함을 고칠 때까지 실패하는 테스트입니다. 서버를 종료시킬 수 있으므로 별도의 스위트에 저장합니다.",

  accept: "사유를 적고 수용",
  confirm: "수용",
  acceptHelp: (count) =>
    `발견 사항 ${count}개를 기준선에 추가하며, 이후 점검에서는 제외됩니다. 서버 소스와 함께 커밋하세요.`,
  reason: "사유",
  accepted: "수용됨",
  baseline: "기준선",
  ofConfig: "workbench.config.yaml에 지정된 파일입니다.",
  dropBaseline: "이 기준선 없이 점검",
  checkAgain: "이 실행 뒤에 기준선이 바뀌었습니다. 다시 점검하면 새 판정이 나옵니다.",
  nameIt: (file) => `터미널과 CI에서도 쓰려면 workbench.config.yaml의 baseline에 ${file} 파일을 지정하세요.`,
};
