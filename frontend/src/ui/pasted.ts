/** Cells copied from a spreadsheet, which quotes those that hold a line break. Empty rows are left out. */
export function pastedRows(text: string): string[][] {
  const rows: string[][] = [[]];
  for (const [, quoted, plain, end] of text.matchAll(/(?:"((?:[^"]|"")*)"|([^\t\r\n]*))(\t|\r?\n|\r|$)/gy)) {
    rows.at(-1)!.push((quoted?.replaceAll('""', '"') ?? plain!).trim());
    if (end !== "\t") rows.push([]);
  }
  return rows.filter((row) => row.some(Boolean));
}
