import type { explore as english } from "../en/explore.js";

export const explore: typeof english = {
  unnamed: "(이름 없는 서버)",
  protocol: "프로토콜",
  instructions: "사용 안내",
  capabilities: "기능",
  lists: {
    tools: "도구",
    resources: "리소스",
    resourceTemplates: "리소스 템플릿",
    prompts: "프롬프트",
    skills: "스킬",
  },
  readOnly: "읽기 전용",
  destructive: "파괴적",
  view: "뷰",
  viewForms: { standard: "", deprecated: "(지원 중단된 키 사용)", chatgpt: "(ChatGPT의 이전 형식)" },
  visibleTo: { "": "어디에도 보이지 않음", model: "모델 전용", app: "앱 전용", "model,app": "모델과 앱" },
  incomplete: "불완전",
  empty: "(결과가 비어 있습니다)",
  emptyText: "(빈 텍스트)",
  toolError: "도구가 오류를 보고했습니다.",
  masked: "결과에 있는 비밀 값을 가렸습니다. --show-secrets로 볼 수 있습니다.",
  waiting: "서버의 첫 응답을 기다리는 중…",
  omitted: (count: number): string => `(메시지 ${count}개를 생략했습니다)`,
  progress: "진행",
  binary: (kind, type, bytes) => `[${kind}: ${type}, ${bytes}바이트. 데이터는 --json으로 볼 수 있습니다]`,
};
