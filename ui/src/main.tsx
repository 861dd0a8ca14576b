import "./kit/theme.css";
import { createRoot } from "react-dom/client";
import { App } from "./app/App.js";

const root = document.getElementById("root");
if (root) createRoot(root).render(<App />);
