"""Why a file can't be saved, in words that fit the command that tried."""

from __future__ import annotations

import errno
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from sheetbal.core.findings import CannotRun, Problem
from sheetbal.core.place import Place
from sheetbal.core.text import Text

_WINDOWS_SHARING_ERRORS = (5, 32, 33)

FILE_OPEN = Problem(
    "file-open",
    Text("the file is open in a spreadsheet program, so it was left alone", "文件正在表格程序中打开，因此没有改动它"),
    Text("close it and run this again{otherwise}{stale}", "关闭它后重新运行{otherwise}{stale}"),
)
_COPY_OR_BUTTON = Text(
    ", write a copy with --out, or use the add-in's Build button", "，或用 --out 写出副本，或使用加载项的“构建”按钮"
)
_STALE_LOCK = Text(
    "; if nobody has it open, delete {lock} beside it", "；如果没有人打开它，请删除同一文件夹中的 {lock}"
)
FILE_CHANGED = Problem(
    "file-changed",
    Text("the file changed after it was read, so it was left alone", "文件在读取之后又被修改，因此没有改动它"),
    Text("run this again", "请重新运行"),
)
READ_ONLY = Problem(
    "read-only",
    Text("the file or its folder is read-only", "文件或它所在的文件夹是只读的"),
    Text(
        "make it writable (check it out, if it is under version control){otherwise}",
        "去掉只读属性（如受版本控制，请先签出）{otherwise}",
    ),
)
_ELSEWHERE = Text(", or write elsewhere with --out", "，或用 --out 写到别处")
DISK_FULL = Problem(
    "disk-full",
    Text("there is no room on the disk, so {outcome}", "磁盘空间不足，因此{outcome}"),
    Text("free some space and run this again", "腾出一些空间后重新运行"),
)
CANNOT_WRITE = Problem(
    "cannot-write",
    Text("the file can't be written: {why}", "无法写入文件：{why}"),
    Text("check the path, or choose another", "检查路径，或换一个路径"),
)
NOT_PUT_BACK = Problem(
    "cannot-write",
    Text(
        "this file was changed before saving failed, and could not be put back as it was",
        "保存失败之前这个文件已被改动，而且无法恢复原样",
    ),
    Text("run this again before you use these files", "使用这些文件之前，请先重新运行"),
)


@dataclass(frozen=True, slots=True)
class Wording:
    offers_out: bool = True
    """Whether the command has an `--out` to suggest."""
    outcome: Text = Text("nothing was changed", "没有做任何改动")  # noqa: RUF009 - a Text never changes
    """What a full disk means for the command as a whole."""

    def is_open(self, path: Path, lock: Path | None = None) -> CannotRun:
        stale = _STALE_LOCK.fill(lock=lock.name) if lock else ""
        otherwise = _COPY_OR_BUTTON if self.offers_out else ""
        return CannotRun(FILE_OPEN.at(Place(str(path)), otherwise=otherwise, stale=stale))

    def explain(self, error: OSError, path: Path) -> CannotRun:
        place = Place(str(path))
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            return CannotRun(DISK_FULL.at(place, outcome=self.outcome))
        if getattr(error, "winerror", None) in _WINDOWS_SHARING_ERRORS or error.errno == errno.EBUSY:
            return self.is_open(path)
        if error.errno in (errno.EACCES, errno.EPERM, errno.EROFS):
            return CannotRun(READ_ONLY.at(place, otherwise=_ELSEWHERE if self.offers_out else ""))
        return CannotRun(CANNOT_WRITE.at(place, why=error.strerror or str(error)))


WITH_OUT, WITHOUT_OUT = Wording(), Wording(offers_out=False)


def lock_file(path: Path) -> Path | None:
    """The file by which Excel, WPS or LibreOffice says that it has this one open."""
    names = [f"~${path.name}", f".~lock.{path.name}#"]
    # WPS, like Word, drops the first character or two of a long name.
    names += [f"~${path.name[cut:]}" for cut in (1, 2) if len(path.stem) >= 6 + cut]
    for name in names:
        other = name[2:] if name.startswith("~$") else path.name
        with suppress(OSError):
            if path.with_name(name).exists() and (other == path.name or not path.with_name(other).exists()):
                return path.with_name(name)
    return None
