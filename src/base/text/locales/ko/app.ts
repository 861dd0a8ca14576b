import type { app as english } from "../en/app.js";

export const app: typeof english = {
  commands: { app: "도구의 뷰를 설치된 브라우저에서 헤드리스로 렌더링하고 판정합니다" },
  options: {
    viewTools: "뷰가 호출해도 되는 도구. 쉼표로 구분하며 *는 와일드카드입니다 (기본값: 없음)",
    screenshot: "결과를 받은 뷰를 PNG로 저장합니다",
    theme: "호스트의 테마: light 또는 dark (기본값: light)",
    width: "프레임의 너비 (기본값: 720)",
  },
  noScreenshot: (file) => `표시된 뷰가 없어 ${file} 파일을 쓰지 않았습니다.`,
  rendered: (count) => `뷰 ${count}개 렌더링`,
};
