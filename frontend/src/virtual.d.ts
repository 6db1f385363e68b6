declare module "virtual:icons/*" {
  /** By icon name, its SVG paths joined with "|". */
  const paths: Record<string, string | undefined>;
  export default paths;
}
