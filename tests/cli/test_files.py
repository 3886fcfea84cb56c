import io
import os
import signal
import stat
import struct
import subprocess
import sys
import time

import numpy as np
import pytest

KEYS = np.array([3, 1, 2], "<u4")
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX files")


def saved(array, version=None):
    file = io.BytesIO()
    np.lib.format.write_array(file, array, version)
    return file.getvalue()


def with_header(text):
    return b"\x93NUMPY\x01\x00" + struct.pack("<H", len(text)) + text.encode() + KEYS.tobytes()


def with_fields(descr="'<u4'", shape="(3,)"):
    return with_header(f"{{'descr': {descr}, 'fortran_order': False, 'shape': {shape}, }}\n")


READABLE = {
    "version 2": saved(KEYS, (2, 0)),
    "version 3": saved(KEYS, (3, 0)),
    "python 2": with_fields(shape="(3L,)"),
    "native order": with_fields(descr="'=u4'"),
    "another writer": with_header('{"shape":( 3, ),"fortran_order":True,\n"descr":"<u4"}'),
    "trailing bytes": saved(KEYS) + b"more",
}


@pytest.mark.parametrize("name", READABLE)
def test_reads_what_numpy_reads(cli, name):
    assert cli.ok("reduce", cli.write("in.npy", READABLE[name])) == "6\n"


UNREADABLE = {
    "empty": (b"", "empty"),
    "text": (b"3,1,2\n", "not a .npy file"),
    "archive": (b"PK\x03\x04", ".npz"),
    "version 4": (b"\x93NUMPY\x04\x00" + bytes(100), "version 4.0"),
    "long header": (b"\x93NUMPY\x02\x00\xff\xff\xff\xff", "4294967295 bytes"),
    "terabytes": (with_fields(shape=f"({2**42},)"), f"claims {2**42} elements"),
    "size wraps": (with_fields(shape=f"({2**62},)"), "truncated"),
    "count overflows": (with_fields(shape=f"({2**64 + 3},)"), "damaged"),
    "negative count": (with_fields(shape="(-3,)"), "damaged"),
    "no shape": (with_header("{'descr': '<u4', 'fortran_order': False}"), "damaged"),
    "repeated key": (with_header("{'descr': '<u4', 'shape': (3,), 'shape': (3,)}"), "damaged"),
    "control codes": (with_fields(descr="'\x1b[2J'"), "damaged"),
    "no size": (with_fields(descr="'<u0'"), "'<u0' is not supported"),
    "matrix": (saved(np.zeros((2, 3), "f4")), "2 dimensions, shape (2, 3)"),
    "two arrays": (saved(KEYS) + saved(KEYS), "more than one array"),
    "no rows": (saved(np.zeros((0, 3), "f4")), "shape (0, 3)"),
    "scalar": (saved(np.array(1, "f4")), "0 dimensions"),
    "complex": (saved(np.zeros(2, "<c8")), "'<c8' is not supported"),
    "bool": (saved(np.zeros(2, bool)), "'|b1' is not supported"),
    "objects": (saved(np.array([None])), "object"),
    "structured": (saved(np.zeros(2, "f4,f4")), "structured"),
}


@pytest.mark.parametrize("name", UNREADABLE)
def test_refuses_a_bad_file_by_name_and_cause(cli, name):
    data, cause = UNREADABLE[name]
    cli.write("out.npy", b"precious")
    line = cli.refuses("sort", cli.write("in.npy", data), "-o", "out.npy")
    assert "in.npy" in line
    assert cause in line


@pytest.mark.skipif(sys.platform != "linux", reason="needs a cap that the system enforces")
@pytest.mark.parametrize("name", ["terabytes", "size wraps", "long header"])
def test_refuses_a_huge_claim_under_a_memory_cap(cli, name):
    import resource

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (256 << 20, 256 << 20))

    data, cause = UNREADABLE[name]
    assert cause in cli.refuses("sort", cli.write("in.npy", data), "-o", "out.npy", preexec_fn=cap)


def test_refuses_a_file_cut_anywhere(cli):
    data = saved(KEYS)
    for length in range(1, len(data)):
        assert "truncated" in cli.refuses("reduce", cli.write("in.npy", data[:length]))


def test_refuses_a_missing_file_and_a_folder(cli):
    assert "gone.npy: No such file" in cli.refuses("reduce", "gone.npy")
    assert "directory" in cli.refuses("reduce", ".")


def test_writes_the_bytes_that_numpy_writes(cli):
    cli.ok("sort", cli.save("clés 1.npy", KEYS), "-o", "triées.npy")
    assert (cli.folder / "triées.npy").read_bytes() == saved(np.sort(KEYS))
    assert len(cli.files()) == 2


@pytest.mark.parametrize(
    ("second", "cause"),
    [("gone/i.npy", "cannot write"), (".", "cannot write"), ("./k.npy", "two outputs")],
)
def test_keeps_the_first_output_when_the_second_fails(cli, second, cause):
    cli.save("k.npy", KEYS)
    assert cause in cli.refuses("sort", "k.npy", "-o", "k.npy", "--indices-out", second)


@posix
def test_writes_into_a_pipe_without_replacing_it(cli):
    pipe = cli.folder / "pipe"
    os.mkfifo(pipe)
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        cli.ok("sort", cli.save("k.npy", KEYS), "-o", "pipe")
        assert reader.read() == saved(np.sort(KEYS))
    assert pipe.is_fifo()


@posix
def test_writes_through_a_link_and_keeps_permissions(cli):
    target = cli.folder / cli.write("target.npy", b"old")
    target.chmod(0o640)
    (cli.folder / "link.npy").symlink_to(target)
    cli.ok("sort", cli.save("k.npy", KEYS), "-o", "link.npy")
    cli.holds("target.npy", np.sort(KEYS))
    assert stat.S_IMODE(target.stat().st_mode) == 0o640


@pytest.mark.parametrize("rest", [saved(KEYS), b"notes"], ids=["array", "bytes"])
@pytest.mark.parametrize(
    "command",
    [
        "sort two.npy -o two.npy",
        "sort two.npy --indices-out ./two.npy",
        "sort k.npy --values two.npy --values-out two.npy",
        "scan two.npy -o two.npy",
        "histogram two.npy --bins 2 --range 0:4 -o two.npy",
    ],
)
def test_never_loses_what_follows_an_array(cli, command, rest):
    cli.save("k.npy", KEYS)
    cli.write("two.npy", saved(KEYS) + rest)
    assert "two.npy" in cli.refuses(*command.split())


@pytest.mark.parametrize("shape", [(3, 1), (1, 3), (1, 3, 1), (3,) + (1,) * 31])
def test_a_row_or_a_column_keeps_its_shape(cli, shape):
    cli.save("k.npy", np.asfortranarray(KEYS.reshape(shape)))
    cli.save("v.npy", np.array([[30], [10], [20]], "u1"))
    moved = ["--values", "v.npy", "--values-out", "v.npy", "--indices-out", "i.npy"]
    cli.ok("sort", "k.npy", "-o", "out.npy", *moved)
    cli.holds("out.npy", np.sort(KEYS).reshape(shape))
    cli.holds("i.npy", np.array([1, 2, 0], "u4").reshape(shape))
    cli.holds("v.npy", np.array([[10], [20], [30]], "u1"))
    cli.ok("scan", "k.npy", "-o", "out.npy")
    cli.holds("out.npy", np.cumsum(KEYS, dtype="u4").reshape(shape))
    assert cli.ok("reduce", "k.npy") == "6\n"


@posix
@pytest.mark.parametrize("mode", ["ab", "r+b"])
@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/fd/1", "link"])
def test_writes_to_a_descriptor_where_it_stands(cli, name, mode):
    (cli.folder / "link").symlink_to("/dev/stdout")
    log = cli.folder / cli.write("log", b"before")
    with log.open(mode, buffering=0) as file:
        file.seek(0, os.SEEK_END)
        assert cli.start("sort", cli.save("k.npy", KEYS), "-o", name, stdout=file).wait() == 0
        file.write(b"after")
    assert log.read_bytes() == b"before" + saved(np.sort(KEYS)) + b"after"


@posix
def test_writes_through_a_link_to_a_new_file(cli):
    (cli.folder / "link.npy").symlink_to("new.npy")
    cli.ok("sort", cli.save("k.npy", KEYS), "-o", "link.npy")
    cli.holds("new.npy", np.sort(KEYS))


@posix
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_while_writing_leaves_no_file(cli, name):
    """Nobody reads the second output, so the command stops with the first one half done."""
    os.mkfifo(cli.folder / "pipe")
    cli.save("k.npy", KEYS)
    before, number = cli.files(), getattr(signal, name)
    command = cli.start(
        *["sort", "k.npy", "-o", "k.npy", "--indices-out", "pipe"],
        stderr=subprocess.DEVNULL,
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
    )
    while command.poll() is None and not list(cli.folder.glob(".upsweep-*")):
        time.sleep(0.01)
    command.send_signal(number)
    assert command.wait() == -number
    assert cli.files() == before


def test_a_type_without_arithmetic_is_refused_by_its_file(cli):
    cli.save("wide.npy", np.ones(3, complex))
    assert "wide.npy: " in cli.refuses("reduce", "wide.npy")
    assert "wide.npy: " in cli.refuses("scan", "wide.npy", "-o", "out.npy")
