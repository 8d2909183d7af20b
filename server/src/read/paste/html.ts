import { decodeHTMLStrict } from "entities/decode";
import { lineStartAt } from "../../text/lines";
import type { Pass } from "../../text/mapped-text";

// Repeats are bounded far above what real markup needs, so that a search through a plan stays linear.

/** Only these count as tags: a plan has angle brackets of its own, as in `struct<a:int>` and `<empty>`. */
const TAG =
  /<(\/?)(pre|code|span|div|p|br|b|i|em|strong|font|a|tt|samp|html|head|body|meta|blockquote|table|tbody|tr|td)(?:\s[^<>]{0,2000})?\/?>/;
const MARKUP = new RegExp(`${TAG.source}(\\n?)|&#?\\w{2,10};`, "gi");
const BREAKS_LINE = /^(br|\/div|\/p|\/tr|\/?pre)$/i;
/** A lone `<code>` or `&amp;` may be a string in the query, which the plan then repeats. These are not. */
const SIGNS =
  /^[ \t]*(?:<[^<>]{1,200}> ?){0,20}<(?:pre|code|html|body)[\s>]|<(?:pre|code)(?:\s[^<>]{0,200})?>(?:$|== |\*|\w+ [([]|Adaptive)|<(?:br ?\/?|\/div|\/p|\/span)>\s?(?:<[^<>]{1,200}>)?[ :]{0,200}[:+]- |&(?:nbsp|#160|#xa0);[ :]{0,3}[:+]-[ &]|[:+]-&(?:nbsp|#160|#xa0);|struct&lt;|&#43;- /im;
const OPENS_OR_CLOSES_LINE = new RegExp(`^[ \\t]*${TAG.source}|${TAG.source}$`, "im");

export const stripHtml: Pass = (text, replace) => {
  if (!["</", "<br", "<BR", "<pre", "&lt;", "&nbsp;", "&#"].some((sign) => text.includes(sign))) return;
  const sign = text.search(SIGNS);
  if (sign < 0 && (text.includes("<") || !/ &lt;(?:=|&gt;|=&gt;)? /.test(text))) return;
  // What the user typed above the first tag is no HTML.
  const firstTag = text.search(OPENS_OR_CLOSES_LINE);
  const from = lineStartAt(text, Math.min(firstTag, sign));
  for (const { index, 0: found, 1: slash = "", 2: tag, 3: newline = "" } of text.matchAll(MARKUP)) {
    const replacement = tag === undefined ? decodeHTMLStrict(found) : BREAKS_LINE.test(slash + tag) ? "\n" : newline;
    if (index >= from && replacement !== found) replace(index, index + found.length, replacement);
  }
};
