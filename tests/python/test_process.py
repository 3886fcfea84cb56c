"""Memory, signals, fork and exit. Each case runs in a process of its own."""

import subprocess
import sys
import textwrap

import pytest

import upsweep

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs /proc, fork and signals")

PRELUDE = """
import os, signal, sys, threading, time
import numpy as np
import upsweep

def resident_mib():
    with open("/proc/self/statm") as file:
        return int(file.read().split()[1]) * os.sysconf("SC_PAGESIZE") / 2**20

# Combining two elements takes a software device a few microseconds.
SLOW = upsweep.Monoid("u32", "return 0u;", '''
    var x = a;
    for (var i = 0u; i < 4000u + (b & 1u); i++) { x = x * x + b; }
    return a + b + u32(x == 123456789u && a == 987654321u);''')
"""


def run(program):
    """What a program prints. It must end cleanly."""
    done = subprocess.run(
        [sys.executable, "-W", "ignore", "-c", PRELUDE + textwrap.dedent(program)],
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.strip()


@pytest.mark.parametrize(
    ("calls", "step"),
    [
        (3000, "upsweep.to_device(np.ones(2**14, 'u4'))"),
        (30_000, "upsweep.to_device(np.ones(4, 'u4'))"),
    ],
    ids=["uploads", "tiny uploads"],
)
def test_dropped_arrays_do_not_pile_up(calls, step):
    growth = run(f"""
        {step}.numpy()
        before = resident_mib()
        for _ in range({calls}):
            {step}
        print(resident_mib() - before)
    """)
    assert float(growth) < 64


@pytest.mark.parametrize(
    "call",
    [
        "upsweep.select(x, 'return i < 3u;')",
        "upsweep.run_length(x)",
        "upsweep.unique(x.astype('u1'), return_counts=True)",  # Bytes sort quickest.
    ],
)
def test_small_results_do_not_hold_their_inputs_size(call):
    growth = run(f"""
        x = upsweep.to_device(np.ones(2**21, "u4"))
        kept = [{call} for _ in range(3)]
        x.device.wait()
        before = resident_mib()
        kept = [{call} for _ in range(20)]
        x.device.wait()
        print(resident_mib() - before)
    """)
    assert float(growth) < 64


@pytest.mark.parametrize("use", ["x.device.wait()", "upsweep.Device()", "upsweep.adapters()"])
def test_a_forked_child_is_refused_and_can_exit(use):
    said = run(f"""
        x = upsweep.to_device([2, 1])
        if os.fork() == 0:
            signal.alarm(60)
            try:
                {use}
            except RuntimeError as error:
                print("spawn" in str(error), flush=True)
            sys.exit()
        print(os.wait()[1], upsweep.sort(x).numpy())
    """)
    assert said == "True\n0 [1 2]"


def test_a_child_that_is_forked_first_has_its_own_device():
    said = run("""
        if os.fork() == 0:
            print(upsweep.sort([2, 1]))
            sys.exit()
        os.wait()
    """)
    assert said == "[1 2]"


@pytest.mark.parametrize("delay", [0.005, 0.02, 0.05])
def test_exit_is_clean_while_a_daemon_thread_compiles(delay):
    """The process lingers after the driver's static objects are gone, to widen the race."""
    said = run(f"""
        import ctypes
        libc = ctypes.CDLL(None)
        libc.__cxa_atexit(libc.usleep, ctypes.c_void_p(300_000), None)
        started = threading.Event()
        def work():
            for n in range(10**6):
                new_kernel = f"return x * x + {{n}}u > {{os.getpid()}}u;"
                upsweep.select(np.ones(9, "u4"), new_kernel)
                started.set()
        threading.Thread(target=work, daemon=True).start()
        started.wait()
        time.sleep({delay})
        print("done")
    """)
    assert said == "done"


@pytest.mark.parametrize("place", ["np.asarray", "upsweep.to_device"])
def test_signals_are_handled_during_a_call_and_can_end_it(place):
    """Signals that had to wait for the call's end would run their handler only once."""
    if upsweep.adapters()[0].kind != "software":
        pytest.skip("a GPU is done before the signals come")
    said = run(f"""
        x, handled = {place}(np.ones(2**17, "u4")), []
        upsweep.reduce(np.ones(9, "u4"), SLOW)
        def handler(*_):
            handled.append(1)
            if len(handled) == 4:
                raise KeyboardInterrupt
        signal.signal(signal.SIGALRM, handler)
        signal.setitimer(signal.ITIMER_REAL, 0.03, 0.03)
        try:
            upsweep.reduce(x, SLOW)
        except KeyboardInterrupt:
            print(upsweep.reduce(x))
        signal.setitimer(signal.ITIMER_REAL, 0)
    """)
    assert said == str(2**17)


def test_a_signal_handler_may_call_while_another_call_waits():
    said = run("""
        x, sums = np.ones(2**14, "u4"), []
        upsweep.scan(x[:9], SLOW)
        signal.signal(signal.SIGALRM, lambda *_: sums.append(upsweep.scan(2 * x)[-1]))
        signal.setitimer(signal.ITIMER_REAL, 0.02)
        out = upsweep.scan(x, SLOW)
        while not sums:
            time.sleep(0.01)
        print(np.array_equal(out, np.cumsum(x)), sums[0])
    """)
    assert said == f"True {2**15}"
