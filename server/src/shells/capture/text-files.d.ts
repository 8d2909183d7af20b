// The build bundles these as text.
declare module "*.py" {
  const text: string;
  export default text;
}
declare module "*.scala" {
  const text: string;
  export default text;
}
