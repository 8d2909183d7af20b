/** The width of `+- ` and `:- `, and so the columns by which Spark indents each level of a tree. */
export const STEP = "+- ".length;
