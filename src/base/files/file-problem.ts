import { messageOf, Problem } from "../report/problem.js";

const REASONS: Record<string, string> = {
  ENOENT: "there is no such file",
  EISDIR: "it is a folder",
  ENOTDIR: "a part of its path is not a folder",
  EEXIST: "a part of its path is not a folder",
  EACCES: "permission was denied",
  EPERM: "permission was denied",
  EROFS: "the file system is read-only",
  ENOSPC: "the disk is full",
  EDQUOT: "the disk quota is used up",
  EFBIG: "it would be larger than the system allows",
  EBUSY: "another program has it open",
  ENAMETOOLONG: "its name is too long",
};

export function fileProblem(verb: "read" | "write", file: string, error: unknown): Problem {
  const { code = "" } = error as NodeJS.ErrnoException;
  const reason =
    verb === "write" && code === "ENOENT" ? "nothing can be made there" : (REASONS[code] ?? messageOf(error));
  return new Problem({ code: "file", message: `Cannot ${verb} ${file}: ${reason}.` });
}

export function alreadyExists(file: string): Problem {
  return new Problem({ code: "file", message: `${file} already exists.`, help: "Choose another name." });
}
