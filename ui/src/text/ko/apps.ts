import type { apps as english } from "../en/apps.js";

export const apps: typeof english = {
  title: "뷰",
  show: "뷰 보기",
  close: "뷰 닫기",
  phone: "휴대폰 너비",
  modes: { fullscreen: "전체 화면", pip: "화면 속 화면" },
  policy: "뷰의 콘텐츠 보안 정책",
  silent:
    "뷰의 샌드박스에서 아무 응답이 없습니다. 샌드박스는 UI가 실행 중인 컴퓨터의 다른 포트를 쓰므로, 터널이나 컨테이너가 그 포트를 전달하지 않았을 수 있습니다.",
  wantsCall: (tool) => `뷰가 ${tool} 도구를 호출하려고 합니다.`,
  allowOnce: "한 번 허용",
  allowAlways: "이 뷰에서 계속 허용",
  deny: "거부",
  wantsLink: "뷰가 다음 링크를 열려고 합니다:",
  choices: { on: "선언하고 뷰 표시", off: "선언하지 않음" },
  hasView: "뷰",
  onlyFor: { app: "앱 전용", model: "모델 전용" },
  from: { view: "뷰에서 호스트로", host: "호스트에서 뷰로" },
};
