"""Installs the build, builds modules and a program against that alone, and runs them.

BALEEN_PREFIX names an installation to use in its place, and CUDACXX the nvcc to go with that.
BALEEN_MODULES names a folder in which to keep what is built. If it is there already nothing is built, so the folder can
be taken to a machine with a GPU.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

from application_case import BACKEND, DEMO, ApplicationCase
from demo_case import BALEEN, ROOT
from frames import UDP, V6, demo, ethernet, ipv4, ipv6, pcap, recorded, session, udp

sys.path.append(str(ROOT / "bench"))

import wires  # noqa: E402

SCRATCH = tempfile.TemporaryDirectory()
OUTSIDE = Path(os.environ.get("BALEEN_MODULES", SCRATCH.name)).absolute()
PREFIX = Path(os.environ.get("BALEEN_PREFIX", OUTSIDE / "prefix")).absolute()
EXAMPLES, PLAIN = OUTSIDE / "build/examples", OUTSIDE / "plain"

LISTEN = """
import socket
taken = socket.socket(type=socket.SOCK_DGRAM)
taken.bind(("", 9))
print("ready", flush=True)
print(taken.recv(99).decode())
"""


def cached(name, fallback=""):
    cache = BALEEN.parent / "CMakeCache.txt"
    found = re.search(rf"^{name}:\w+=(.*)", cache.read_text() if cache.exists() else "", re.MULTILINE)
    return found[1] if found else fallback


NVCC = cached("CMAKE_CUDA_COMPILER", os.environ.get("CUDACXX", "")) if cached("BALEEN_CUDA") != "OFF" else ""


def cmake(*words):
    result = subprocess.run([cached("CMAKE_COMMAND", "cmake"), *words], capture_output=True, text=True)
    if result.returncode:
        raise AssertionError(result.stdout + result.stderr)


def build(source, folder, *settings):
    compiler = cached("CMAKE_CXX_COMPILER", "c++")
    cmake("-S", source, "-B", folder, f"-DCMAKE_PREFIX_PATH={PREFIX}", f"-DCMAKE_CXX_COMPILER={compiler}", *settings)
    cmake("--build", folder, "--parallel", "3")


def setUpModule():
    unittest.addModuleCleanup(SCRATCH.cleanup)
    if (OUTSIDE / "build/porter").exists():
        return
    if "BALEEN_PREFIX" not in os.environ:
        cmake("--install", BALEEN.parent, "--prefix", PREFIX)
    examples = shutil.copytree(ROOT / "examples/modules", OUTSIDE / "examples")
    sources = shutil.copytree(ROOT / "tests/cli/modules", OUTSIDE / "sources")
    # PTX would do for any card, but not with a driver that is older than the compiler.
    architectures = cached("CMAKE_CUDA_ARCHITECTURES", "native")
    cuda = [f"-DCMAKE_CUDA_COMPILER={NVCC or 'NOTFOUND'}", f"-DCMAKE_CUDA_ARCHITECTURES={architectures}"]
    with ThreadPoolExecutor() as pool:
        plain = pool.submit(build, sources / "plain", PLAIN)
        build(sources, OUTSIDE / "build", f"-DEXAMPLES={examples}", *cuda)
        plain.result()


class Examples(ApplicationCase):
    program = PREFIX / "bin/baleen"

    def test_hop_limit(self):
        def with_ttl(ttl):
            return ethernet(ipv4(UDP, udp(b"hop"), ttl=ttl))

        six = ethernet(ipv6(UDP, udp(b"hop", V6)))
        self.write("in.pcap", pcap(recorded([with_ttl(64), with_ttl(3), six, with_ttl(4), with_ttl(1)])))
        flags = "--option hop_limit.hops=3 -r in.pcap -w out.pcap --dump expired.pcap"
        self.assertIn("2 expired from 10.0.0.1\n", self.baleen(f"run --module {EXAMPLES}/hop_limit.so {flags}").text)
        left = [with_ttl(61), six[:21] + bytes([61]) + six[22:], with_ttl(1)]
        self.assertEqual([record.frame for record in self.records()], left)
        self.assertEqual([record.frame for record in self.records("expired.pcap")], [with_ttl(3), with_ttl(1)])

    def test_leaks(self):
        harmless = session(80, [b"Project Krill was"], [b"late"])
        records = recorded(harmless + session(25, [b"Re: Proj", b"ect Krill i", b"s late"], [b"ok"]))
        self.write("in.pcap", pcap(records))
        flags = r"--option 'leaks.regex=Project \w+ is' -r in.pcap -w out.pcap"
        self.assertRegex(self.baleen(f"run --module {EXAMPLES}/leaks.so {flags}").text, " 1 .*connections cut")
        self.assertEqual(self.records(), records[: len(harmless) + 5])
        found = [(event["dest_port"], event["leaks"]) for event in self.events()]
        self.assertEqual(found, [(25, {"pattern": 1, "ends_at": len("Re: Project Krill is")})])

    def test_both_in_a_chain_with_an_application(self):
        modules = f"--module {EXAMPLES}/hop_limit.so --module {EXAMPLES}/leaks.so"
        self.baleen(f"run {modules} --chain filter,hop_limit,leaks -r in.pcap -w out.pcap port 443")
        self.assertEqual([record.frame[22] for record in self.records()], [63] * 10)

    def test_an_option_out_of_range(self):
        self.refuses(f"run --module {EXAMPLES}/hop_limit.so --option hop_limit.hops=256 -r in.pcap", "hops.*255")


class WithoutNvcc(ApplicationCase):
    program = PREFIX / "bin/baleen"
    backend = "auto"

    def test_a_module_runs_on_the_cpu(self):
        shutil.copy(PLAIN / "no_udp.so", self.folder)
        text = self.baleen("run --module no_udp.so -r in.pcap -w out.pcap").text
        self.assertEqual(self.records(), DEMO[2:])
        self.assertEqual("no_udp was not compiled by nvcc" in text, bool(NVCC) or BACKEND == "gpu")

    def test_what_is_no_module(self):
        self.refuses(f"run --module {PLAIN}/stranger.so -r in.pcap", "stranger.so: it has no BALEEN_MODULE")
        self.refuses("run --module in.pcap -r in.pcap", "cannot load the module in.pcap: .*ELF")
        self.refuses("run --module absent.so -r in.pcap", "absent.so: .*No such file")


class Program(ApplicationCase):
    program = OUTSIDE / "build/porter"

    def test_its_module_calls_back_and_it_loads_others(self):
        flags = f"--module {EXAMPLES}/hop_limit.so --option porter.port=53 -r in.pcap -w out.pcap"
        text = self.baleen(f"run --chain porter,hop_limit {flags}").text
        self.assertEqual(re.findall("packet .* bytes", text), ["packet 1 has 38 bytes"])
        self.assertEqual([record.frame[22] for record in self.records()], [63] * (len(DEMO) - 1))
        self.assertRegex(text, " 1 .*--tap")

    @unittest.skipUnless(Path("/dev/net/tun").exists() and wires.can_make_namespaces(), "it takes root and TAP devices")
    def test_a_socket_gets_what_is_handed_to_the_kernel(self):
        sender, receiver = demo.Endpoint("10.0.0.1", 4000), demo.Endpoint("10.0.0.2", 9)
        self.write("in.pcap", pcap([*DEMO, *recorded([demo.datagram(sender, receiver, b"for the kernel")])]))
        with ExitStack() as cleanup:
            host = wires.Namespace(cleanup)
            host.run("ip tuntap add tap0 mode tap", f"ip link set tap0 address {receiver.mac.hex(':')} up")
            host.run("ip address add 10.0.0.2/24 dev tap0")
            listener = host.start([sys.executable, "-c", LISTEN], self.folder / "heard")
            self.assertTrue(wires.wait_until(lambda: self.read("heard")))
            command = host.command(*self.command("run --chain porter -r in.pcap --tap tap0"))
            subprocess.run(command, cwd=self.folder, check=True, stdout=subprocess.DEVNULL)
            listener.wait(30)
            self.assertEqual(self.read("heard"), b"ready\nfor the kernel\n")
            self.assertEqual(host.frames_received("tap0"), 1)


if __name__ == "__main__":
    unittest.main()
