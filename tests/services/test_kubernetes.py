"""Gives the manifests of deploy/ to a real API server and Job controller.

There is no node, so the test itself runs the commands of the pods that the controller makes.
"""

import json
import os
import re
import secrets
import subprocess
import time
import unittest

from cluster_case import BALEEN, ROOT, ClusterCase, find_programs

HUNT, MERGE = (ROOT / f"deploy/kubernetes/{name}.yaml" for name in ("hunt", "merge"))
ETCD = "http://127.0.0.1:2379"


class Kubernetes(ClusterCase):
    @classmethod
    def setUpClass(cls):
        names = ("etcd", "kube-apiserver", "kube-controller-manager", "kubectl", "openssl")
        cls.programs = find_programs(["kubernetes/bin"], *names)
        cls.open_network()
        folder, token = cls.folder, secrets.token_hex()
        (folder / "tokens").write_text(f"{token},tester,1,system:masters\n")
        subprocess.run([cls.programs["openssl"], "genrsa", "-out", folder / "key"], check=True, capture_output=True)
        cluster = {"server": "https://127.0.0.1:6443", "certificate-authority": f"{folder}/apiserver.crt"}
        configuration = {
            "clusters": [{"name": "test", "cluster": cluster}],
            "users": [{"name": "test", "user": {"token": token}}],
            "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
            "current-context": "test",
        }
        (folder / "kubeconfig").write_text(json.dumps(configuration))

        cls.start("etcd", cls.programs["etcd"], f"--listen-client-urls={ETCD}", f"--advertise-client-urls={ETCD}")
        flags = f"""--etcd-servers={ETCD} --bind-address=127.0.0.1 --advertise-address=127.0.0.1 --cert-dir=.
            --endpoint-reconciler-type=none --service-cluster-ip-range=10.96.0.0/24 --token-auth-file=tokens
            --service-account-key-file=key --service-account-signing-key-file=key --service-account-issuer=test"""
        cls.start("apiserver", cls.programs["kube-apiserver"], *flags.split())
        cls.wait_for("the API", lambda: time.sleep(0.5) or cls.kubectl("get", "--raw=/readyz").stdout == "ok")
        flags = "--kubeconfig=kubeconfig --controllers=job,serviceaccount --secure-port=0 --leader-elect=false"
        cls.start("controller", cls.programs["kube-controller-manager"], *flags.split())
        cls.wait_for("the controller", lambda: cls.kubectl("get", "serviceaccount/default").returncode == 0)

    @classmethod
    def kubectl(cls, *words, stdin=""):
        flags = (f"--kubeconfig={cls.folder}/kubeconfig", f"--cache-dir={cls.folder}/cache")
        command = cls.host.command(cls.programs["kubectl"], *flags, *words)
        return subprocess.run(command, input=stdin, capture_output=True, text=True, timeout=100)

    def succeed(self, *words):
        result = self.kubectl(*words)
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        return result.stdout

    def pods(self, job):
        return json.loads(self.succeed("get", "pods", f"--selector=job-name={job}", "--output=json"))["items"]

    def run_pod(self, pod, volumes):
        """Does a kubelet's part, with folders in place of the image and of the claims."""
        (container,) = pod["spec"]["containers"]
        variables = {}
        for variable in container.get("env", []):
            kind, key = re.fullmatch(
                r"metadata\.(\w+)\['(.*)'\]", variable["valueFrom"]["fieldRef"]["fieldPath"]
            ).groups()
            variables[variable["name"]] = pod["metadata"][kind][key]
        places = {mount["mountPath"]: volumes[mount["name"]] for mount in container["volumeMounts"]}
        places["/usr/local/bin"] = BALEEN.absolute().parent

        def resolved(word):
            word = re.sub(r"\$\((\w+)\)", lambda found: variables[found[1]], word)
            return re.sub("|".join(places), lambda found: str(places[found[0]]), word)

        command = [resolved(word) for word in container["command"] + container.get("args", [])]
        folder = resolved(container.get("workingDir", "/"))
        environment = {"PATH": f"{places['/usr/local/bin']}:{os.defpath}"}
        result = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, timeout=100)
        self.assertEqual(result.returncode, 0, result.stderr)

    def test_every_manifest_is_valid(self):
        manifests = sorted((ROOT / "deploy").rglob("*.yaml"))
        self.assertLessEqual({HUNT, MERGE, ROOT / "deploy/daemonset.yaml"}, set(manifests))
        for manifest in manifests:
            with self.subTest(manifest.name):
                self.succeed("create", "--dry-run=server", "--validate=strict", "--filename", manifest)

    def test_the_server_would_notice_a_mistake(self):
        for right, wrong, complaint in (
            ("readOnlyRootFilesystem", "readOnlyRoot", "unknown field"),
            ("completionMode: Indexed", "completionMode: NonIndexed", "requires indexed completion mode"),
        ):
            manifest = HUNT.read_text().replace(right, wrong)
            result = self.kubectl("create", "--dry-run=server", "--validate=strict", "--filename=-", stdin=manifest)
            self.assertIn(complaint, result.stderr)

    def test_the_pods_are_restricted_and_give_what_one_run_does(self):
        volumes = {name: self.folder / name for name in ("input", "results", "scratch")}
        self.write_input(volumes["input"])
        volumes["results"].mkdir()
        policy = [f"pod-security.kubernetes.io/{mode}=restricted" for mode in ("enforce", "warn")]
        self.succeed("label", "namespace/default", *policy)
        self.addCleanup(self.succeed, "label", "namespace/default", *(f"{each.split('=')[0]}-" for each in policy))
        for manifest, job, count in ((HUNT, "baleen-hunt", 4), (MERGE, "baleen-merge", 1)):
            self.succeed("create", "--filename", manifest)
            self.addCleanup(self.succeed, "delete", "--filename", manifest)
            self.wait_for(job, lambda job=job, count=count: len(self.pods(job)) == count)
            for pod in self.pods(job):
                self.run_pod(pod, volumes)
        self.assert_is_one_run(volumes["results"], volumes["input"], shards=4)


if __name__ == "__main__":
    unittest.main()
