/** What the bundler brings in as text. */

declare module "#worker" {
  const script: string;
  export default script;
}

declare module "*/shadow.css" {
  const css: string;
  export default css;
}
