import { t } from "@/i18n";
import { isRecord, parseJson, toJson } from "./json";
import type { FileHandle, Problem } from "./types";

export const API = "/api/v1";

type Query = Record<string, string | number | boolean | null | undefined>;

export interface RequestOptions {
  query?: Query;
  signal?: AbortSignal;
  headers?: Record<string, string>;
}

export function problemText(problem: { message: string; message_ko?: string }): string {
  return t(problem.message, problem.message_ko || problem.message);
}

/** `message` is in the user's language. `status` is 0 if the server was not reached. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    readonly problem: Problem,
    readonly problems: Problem[] = [],
  ) {
    super(problemText(problem));
  }
}

function unreachable(): ApiError {
  return new ApiError(0, {
    code: "unreachable",
    message: "The server cannot be reached. Check your connection and try again.",
    message_ko: "서버에 연결할 수 없습니다. 네트워크를 확인하고 다시 시도하세요.",
  });
}

function answer<T>(status: number, contentType: string | null, text: string): T {
  const body = text && contentType?.includes("json") ? parseJson(text) : undefined;
  if (status < 400) return body as T;
  if (isRecord(body) && isRecord(body.error)) {
    throw new ApiError(status, body.error as Problem, body.problems as Problem[] | undefined);
  }
  throw new ApiError(status, {
    code: "http",
    message: `The server answered with error ${status}. Try again.`,
    message_ko: `서버가 ${status} 오류로 응답했습니다. 다시 시도하세요.`,
  });
}

function csrfToken(): string {
  return /(?:^|; )csrftoken=([^;]+)/.exec(document.cookie)?.[1] ?? "";
}

/** The address of an API path, without its empty query parameters. */
export function apiUrl(path: string, query: Query = {}): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== null && value !== "");
  const search = new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
  return API + path + (search && `?${search}`);
}

async function request<T>(method: string, path: string, body: unknown, options: RequestOptions = {}): Promise<T> {
  const isJson = body !== undefined && !(body instanceof FormData);
  let response: Response, text: string;
  try {
    response = await fetch(apiUrl(path, options.query), {
      method,
      signal: options.signal,
      headers: {
        "X-CSRFToken": csrfToken(),
        ...(isJson && { "Content-Type": "application/json" }),
        ...options.headers,
      },
      body: isJson ? toJson(body) : (body as FormData | undefined),
    });
    text = await response.text();
  } catch (error) {
    throw options.signal?.aborted ? error : unreachable();
  }
  return answer(response.status, response.headers.get("Content-Type"), text);
}

/** Paths are relative to /api/v1. A body is exact JSON, or a `FormData`. */
export const api = {
  get: <T>(path: string, query?: Query, signal?: AbortSignal) => request<T>("GET", path, undefined, { query, signal }),
  post: <T>(path: string, body: unknown = {}, options?: RequestOptions) => request<T>("POST", path, body, options),
  put: <T>(path: string, body: unknown, options?: RequestOptions) => request<T>("PUT", path, body, options),
  patch: <T>(path: string, body: unknown, options?: RequestOptions) => request<T>("PATCH", path, body, options),
  delete: <T = void>(path: string, options?: RequestOptions) => request<T>("DELETE", path, undefined, options),
};

/** Send a file as the multipart field `file`. `onProgress` gets a fraction. */
export async function upload<T = FileHandle>(
  file: File,
  { path = "/files", onProgress }: { path?: string; onProgress?: (fraction: number) => void } = {},
): Promise<T> {
  const form = new FormData();
  form.append("file", file);
  // fetch reports no upload progress.
  const sending = new XMLHttpRequest();
  await new Promise((resolve, reject) => {
    sending.open("POST", apiUrl(path));
    sending.setRequestHeader("X-CSRFToken", csrfToken());
    sending.upload.onprogress = (event) => onProgress?.(event.loaded / event.total);
    sending.onload = resolve;
    sending.onerror = () => reject(unreachable());
    sending.send(form);
  });
  return answer(sending.status, sending.getResponseHeader("Content-Type"), sending.responseText);
}

export function fileUrl(id: string): string {
  return apiUrl(`/files/${encodeURIComponent(id)}/content`);
}
