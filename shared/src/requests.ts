// The requests and notifications between client and server beyond LSP. The picture's page must not import this file.
import { NotificationType, RequestType, type CodeAction } from "vscode-languageserver-protocol";
import type { OperatorDetails, OperatorRef, Picture, PictureParams, Place } from "./picture";
import type { CaptureLanguage, LogListing, ReadLogParams } from "./protocol";

/** Answers with the snippet's text. */
export const CAPTURE_SNIPPET = new RequestType<{ readonly language: CaptureLanguage }, string, void>(
  "joinsight/captureSnippet",
);

export const READ_LOG = new RequestType<ReadLogParams, LogListing, void>("joinsight/readLog");

/** Sent while `READ_LOG` runs. */
export const LOG_PROGRESS = new NotificationType<{ readonly percent: number }>("joinsight/logProgress");

/** The `.plan` text of a query in the last listing. The server then forgets the listing. */
export const LOGGED_PLAN = new RequestType<{ readonly index: number }, string | null, void>("joinsight/loggedPlan");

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
