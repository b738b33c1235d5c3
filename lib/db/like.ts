/** Prisma hands `contains` to LIKE as it is, where these three characters mean something. */
export const containing = (text: string): { contains: string } => ({
  contains: text.toLowerCase().replace(/[\\%_]/g, '\\$&'),
});
