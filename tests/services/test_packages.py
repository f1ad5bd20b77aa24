"""Packs the build, and uses what a user gets: the .deb, the tarball, the container image, and a git clone.

The clone is built from nothing, which takes minutes, so it waits for BALEEN_TEST_CLONE=1.
"""

import gzip
import os
import platform
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from cluster_case import BALEEN, ROOT, alerts, find_programs, wires

SCRATCH = tempfile.TemporaryDirectory()
OUTSIDE = Path(SCRATCH.name)
PACKAGES = OUTSIDE / "packages"

# What is typed before the tab, and some of what has to be offered.
COMPLETIONS = {
    "baleen me": {"merge"},
    "baleen de": {"decrypt"},
    "baleen --ind": {"--independent"},
    "baleen -r x --backend ": {"auto", "gpu", "cpu"},
    "baleen filter --sta": {"--stats"},
    "baleen replay --pp": {"--pps"},
}


def run(*command, **options):
    options.setdefault("cwd", OUTSIDE)
    result = subprocess.run(command, capture_output=True, text=True, **options)
    if result.returncode:
        raise AssertionError(f"{command}: {result.stdout[-4000:]}{result.stderr[-4000:]}")
    return result.stdout


def packed(pattern):
    if not PACKAGES.exists():
        cpack = find_programs(["bin"], "cpack")["cpack"]
        run(cpack, "--config", BALEEN.absolute().parent / "CPackConfig.cmake", "-B", PACKAGES)
    (package,) = PACKAGES.glob(pattern)
    return package


def tearDownModule():
    SCRATCH.cleanup()


class Installation:
    """What holds for every way to install. `prefix` is where it went."""

    def test_the_main_job_runs_from_what_is_installed(self):
        work = Path(tempfile.mkdtemp(dir=OUTSIDE))
        demo = self.prefix / "share/doc/baleen/examples/demo"
        run(sys.executable, demo / "make_capture.py", work / "demo.pcap")
        bare = {"cwd": work, "env": {"PATH": f"{self.prefix}/bin", "HOME": str(work)}}
        run("baleen", "-r", "demo.pcap", "-S", demo / "demo.rules", "-l", "logs", **bare)
        found = sorted(alert["alert"]["signature_id"] for alert in alerts(work / "logs"))
        self.assertEqual(found, list(range(1000001, 1000006)))
        run("baleen", "report", "logs", "-o", "report.html", **bare)
        self.assertIn("DEMO Backdoor greeting", (work / "report.html").read_text())

    def test_man_finds_the_page_beside_the_program(self):
        find_programs([], "man")
        page = run("man", "--where", "baleen", env={"PATH": f"{self.prefix}/bin:{os.defpath}"})
        self.assertTrue(page.startswith(f"{self.prefix}/share/man/man1/baleen.1"), page)


class Tarball(Installation, unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.prefix = OUTSIDE / "moved elsewhere"
        cls.prefix.mkdir()
        run("tar", "-xzf", packed("baleen-*.tar.gz"), "-C", cls.prefix, "--strip-components=1")
        cls.program = cls.prefix / "bin/baleen"
        cls.completions = {
            "bash": cls.prefix / "share/bash-completion/completions/baleen",
            "zsh": cls.prefix / "share/zsh/site-functions/_baleen",
            "fish": cls.prefix / "share/fish/vendor_completions.d/baleen.fish",
        }

    def flags(self):
        subcommands = re.findall(
            r"^  (\w+)", run(self.program, "--help").split("Subcommands:")[1].split("\n\n")[0], re.M
        )
        self.assertLessEqual({"merge", "report", "replay"}, set(subcommands))
        texts = [run(self.program, *words, "--help") for words in [[], *([name] for name in subcommands)]]
        return set(re.findall(r"(?:^  |,)(--?\w[\w-]*)", "".join(texts), re.M))

    def test_it_is_stripped_and_still_exports_what_modules_call(self):
        self.assertNotIn(".symtab", run("readelf", "--sections", self.program))
        self.assertIn("baleen::run_program", run("nm", "--dynamic", "--demangle", self.program))

    def test_cmake_finds_it_where_it_is(self):
        project = OUTSIDE / "project"
        project.mkdir()
        (project / "CMakeLists.txt").write_text(
            "cmake_minimum_required(VERSION 3.25)\nproject(p CXX)\nfind_package(baleen REQUIRED)\n"
            'message(STATUS "archive ${baleen_ARCHIVE}")\n'
        )
        cmake = find_programs(["bin"], "cmake")["cmake"]
        text = run(cmake, "-S", project, "-B", project / "build", f"-DCMAKE_PREFIX_PATH={self.prefix}")
        archive = Path(re.search("archive (.*)", text)[1])
        self.assertTrue(archive.is_relative_to(self.prefix) and archive.exists(), archive)

    def test_the_manual_page_has_every_flag(self):
        find_programs([], "man")
        command = ["man", "--warnings", "--local-file", self.prefix / "share/man/man1/baleen.1"]
        result = subprocess.run(command, capture_output=True, text=True)
        self.assertEqual(result.stderr, "")
        self.assertEqual(self.flags() - set(re.findall(r"--?\w[\w-]*", result.stdout)), set())

    def test_the_completions_have_every_flag(self):
        for shell, path in self.completions.items():
            text = (
                path.read_text().replace(" -l ", " --").replace(" -s ", " -") if shell == "fish" else path.read_text()
            )
            self.assertEqual(self.flags() - set(re.findall(r"--?\w[\w-]*", text)), set(), shell)

    def test_bash_completes(self):
        script = """source "$0"; COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
            _baleen baleen "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}" """
        for line, wanted in COMPLETIONS.items():
            offered = run("bash", "-c", script, self.completions["bash"], *line.split(" "))
            self.assertEqual(set(offered.split()), wanted, line)

    def test_fish_completes(self):
        find_programs([], "fish")
        for line, wanted in COMPLETIONS.items():
            script = "source $argv[1]; complete --do-complete $argv[2]"
            environment = {"PATH": f"{self.prefix}/bin:{os.environ['PATH']}", "HOME": str(OUTSIDE)}
            offered = run("fish", "--no-config", "-c", script, self.completions["fish"], line, env=environment)
            self.assertLessEqual(wanted, {each.split("\t")[0] for each in offered.splitlines()}, line)

    def test_zsh_completes(self):
        find_programs([], "zsh")
        # Completion needs a terminal. The inner shell ends when its widget has listed the matches.
        setup = f"""fpath=({shlex.quote(str(self.completions["zsh"].parent))} $fpath); autoload compinit; compinit -uD
            finish() {{ zle complete-word; zle -R; print -r -- $BUFFER; exit }}; zle -N finish; bindkey '^I' finish"""
        (OUTSIDE / "setup.zsh").write_text(setup)
        script = """zmodload zsh/zpty; zpty inner zsh -fi; zpty -w inner 'source setup.zsh; print READY$?'
            zpty -r inner seen '*READY0*'; zpty -w -n inner "$1"$'\\t'; zpty -r inner"""
        for line, wanted in COMPLETIONS.items():
            offered = run("zsh", "-fc", script, "zsh", line, timeout=60)
            self.assertLessEqual(wanted, set(re.findall(r"[\w-]+", re.sub(r"\x1b\[[\d;?]*\w", " ", offered))), line)


class Deb(Installation, unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        find_programs([], "dpkg", "apt-get")
        cls.package = packed("baleen_*.deb")
        run("dpkg-deb", "--extract", cls.package, OUTSIDE / "root")
        cls.prefix = OUTSIDE / "root/usr"

    def test_apt_would_install_it(self):
        plan = run("apt-get", "--simulate", "--reinstall", "install", self.package, packed("baleen-dev_*.deb"))
        self.assertIn("Inst baleen ", plan)

    def test_it_depends_on_the_runtime_and_recommends_the_rest(self):
        depends = re.findall(r"(?:^|, )(\S+)", run("dpkg-deb", "--field", self.package, "Depends"))
        self.assertLessEqual({"libc6", "libstdc++6"}, set(depends))
        self.assertNotIn("librdkafka1", depends)
        recommends = run("dpkg-deb", "--field", self.package, "Recommends")
        self.assertEqual(recommends, "librdkafka1, publicsuffix, libmagic-mgc\n")

    def test_the_documents_are_where_debian_looks(self):
        self.assertTrue((self.prefix / "share/zsh/vendor-completions/_baleen").exists())
        self.assertIn(b".TH BALEEN", gzip.decompress((self.prefix / "share/man/man1/baleen.1.gz").read_bytes()))

    def test_lintian_has_no_complaint(self):
        find_programs([], "lintian")
        run("lintian", "--fail-on", "error,warning", self.package, packed("baleen-dev_*.deb"))


class Image(unittest.TestCase):
    """Its base is bootstrapped with apt, so that the test needs no registry of images."""

    def test_the_container_file_builds_and_its_user_runs_the_main_job(self):
        find_programs([], "buildah", "mmdebstrap")
        system = platform.freedesktop_os_release()
        if system["ID"] != "debian" or not wires.can_make_namespaces():
            self.skipTest("it takes Debian and root")
        buildah = ("buildah", f"--root={OUTSIDE}/images", f"--runroot={OUTSIDE}/state", "--storage-driver=vfs")
        run("mmdebstrap", "--variant=apt", system["VERSION_CODENAME"], "base.tar")
        base = run(*buildah, "from", "scratch").strip()
        run(*buildah, "add", base, "base.tar", "/")
        run(*buildah, "commit", "--rm", base, "localhost/base")
        flags = ("--isolation=chroot", "--pull-never", "--build-arg=BASE=localhost/base", "--tag=baleen")
        context = packed("baleen-*.tar.gz").parent
        run(*buildah, "build", *flags, "--file", ROOT / "deploy/kubernetes/Containerfile", context)

        work = OUTSIDE / "volume"
        work.mkdir()
        work.chmod(0o777)
        run(sys.executable, ROOT / "examples/demo/make_capture.py", work / "demo.pcap", umask=0o022)
        container = run(*buildah, "from", "--pull-never", "localhost/baleen").strip()
        rules = "/usr/local/share/doc/baleen/examples/demo/demo.rules"
        job = ("/usr/local/bin/baleen", "-r/work/demo.pcap", f"-S{rules}", "-l/work/logs", "--no-rule-cache")
        run(*buildah, "run", "--isolation=chroot", f"--volume={work}:/work", container, "--", *job)
        self.assertEqual(len(alerts(work / "logs")), 5)
        self.assertEqual((work / "logs/eve.json").stat().st_uid, 65534)


@unittest.skipUnless(os.environ.get("BALEEN_TEST_CLONE") == "1", "set BALEEN_TEST_CLONE=1 to build a clone")
class Clone(Installation, unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        clone, cls.prefix = OUTSIDE / "clone", OUTSIDE / "from-clone"
        run("git", "clone", ROOT.as_uri(), clone)
        # The compiler cache then serves the clone, if it served the checkout in the same way.
        run("make", "install", f"PREFIX={cls.prefix}", cwd=clone, env=os.environ | {"CCACHE_BASEDIR": str(clone)})
        shutil.rmtree(clone)


if __name__ == "__main__":
    unittest.main()
