// The requests and notifications between client and server beyond LSP. The picture's page must not import this file.
import { NotificationType, RequestType, type CodeAction } from "vscode-languageserver-protocol";
import type { OperatorDetails, OperatorRef, Picture, PictureParams, Place } from "./picture";
import type { CaptureLanguage, LoggedPlanParams, LogListing, ReadLogParams } from "./protocol";

/** Answers with the snippet's text. */
export const CAPTURE_SNIPPET = new RequestType<{ readonly language: CaptureLanguage }, string, void>(
  "joinsight/captureSnippet",
);

export const READ_LOG = new RequestType<ReadLogParams, LogListing & { readonly id: number }, void>("joinsight/readLog");

/** Sent while `READ_LOG` runs. */
export const LOG_PROGRESS = new NotificationType<ReadLogParams & { readonly percent: number }>("joinsight/logProgress");

/** The `.plan` text of a query in a listing. The server then forgets that listing. */
export const LOGGED_PLAN = new RequestType<LoggedPlanParams, string | null, void>("joinsight/loggedPlan");

/** Null for a document that is not open. */
export const PICTURE = new RequestType<PictureParams, Picture | null, void>("joinsight/picture");

/** Null where no operator stands. */
export const OPERATOR_AT = new RequestType<PictureParams & { readonly position: Place }, OperatorRef | null, void>(
  "joinsight/operatorAt",
);

export const OPERATOR_DETAILS = new RequestType<
  Pick<PictureParams, "textDocument"> & OperatorRef,
  OperatorDetails<CodeAction> | null,
  void
>("joinsight/operatorDetails");
