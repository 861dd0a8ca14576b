import type { common as english } from "../en/common.js";

export const common: typeof english = {
  error: "오류",
  warning: "경고",
  note: "참고",
  help: "도움말",
  see: "참조",
  expected: "기댓값",
  actual: "실제 값",
  interrupted: "중단되었습니다.",
  stopping: "중지하는 중입니다. 즉시 끝내려면 Ctrl-C를 한 번 더 누르세요.",
  seen: (count) => `${count}회 발생`,
  wrote: (file) => `${file} 파일을 작성했습니다`,
  evidence: {
    command: "명령",
    directory: "작업 폴더",
    cause: "원인",
    body: "본문",
    answer: "응답",
    entry: "항목",
    frame: "프레임",
    error: "오류",
    "received instead": "대신 받은 내용",
  },
};
