import { ThemeColor, ThemeIcon } from "vscode";

export const FAILED = new ThemeIcon("error", new ThemeColor("problemsErrorIcon.foreground"));
export const WARNING = new ThemeIcon("warning", new ThemeColor("problemsWarningIcon.foreground"));
export const BETTER = new ThemeIcon("pass", new ThemeColor("testing.iconPassed"));
