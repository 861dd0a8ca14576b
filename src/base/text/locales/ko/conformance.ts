import type { conformance as english } from "../en/conformance.js";

export const conformance: typeof english = {
  rules: (count) => `규칙 ${count}개`,
  sections: {
    "JSON-RPC and base protocol": "JSON-RPC와 기본 프로토콜",
    stdio: "stdio",
    "Streamable HTTP": "Streamable HTTP",
    Headers: "헤더",
    "Lifecycle, versioning and discovery": "수명 주기, 버전 협상, 탐색",
    Tools: "도구",
    Resources: "리소스",
    Prompts: "프롬프트",
    Completion: "자동 완성",
    Logging: "로깅",
    Pagination: "페이지 나누기",
    Progress: "진행 상황",
    Cancellation: "취소",
    Subscriptions: "구독",
    "Multi round-trip requests": "다중 왕복 요청",
    Caching: "캐싱",
    Authorization: "인가",
    Safety: "안전",
    Client: "클라이언트",
  },
};
