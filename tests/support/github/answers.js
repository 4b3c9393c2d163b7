// An answer is `{ status, json, headers }`, each optional. Only one without a status gets an ETag.

const DEFAULT_PAGE_SIZE = 30;
const LARGEST_PAGE_SIZE = 100;

export function refusal(status, message, headers) {
  return { status, json: { message }, headers };
}

export const NOT_FOUND = refusal(404, "Not Found");

/** The page of a list that `url` asks for. With a `key`, the items are wrapped in an object. */
export function paged(url, all, key) {
  const askedSize = Number(url.searchParams.get("per_page") ?? DEFAULT_PAGE_SIZE);
  const size = Math.min(askedSize, LARGEST_PAGE_SIZE);
  const number = Number(url.searchParams.get("page") ?? 1);

  const items = all.slice((number - 1) * size, number * size);
  const json = key ? { total_count: all.length, [key]: items } : items;

  const links = [];
  if (number > 1) links.push(pageLink(url, number - 1, "prev"));
  if (number * size < all.length) links.push(pageLink(url, number + 1, "next"));
  const headers = links.length > 0 ? { link: links.join(", ") } : {};

  return { json, headers };
}

function pageLink(url, number, relation) {
  const target = new URL(url);
  target.searchParams.set("page", number);
  return `<${target.href}>; rel="${relation}"`;
}
