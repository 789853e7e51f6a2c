"""One emulator for the session, and a sandbox for each test. It needs only the standard library."""

import json
import os
import shlex
import subprocess
import urllib.error
import urllib.request
import uuid

import pytest


class Sandbox:
    def __init__(self, url):
        self.url = url
        # Give this to a Google client as its access token, and it reaches this sandbox.
        self.token = f"sandbox-{uuid.uuid4()}"

    def call(self, method, path, body=None):
        """Returns the status and the JSON answer, from a cloud API or from the control API."""
        data = None if body is None else json.dumps(body).encode()
        headers = {"Authorization": f"Bearer {self.token}"}
        request = urllib.request.Request(self.url + path, data, headers, method=method)
        try:
            response = urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request)
        except urllib.error.HTTPError as refusal:
            response = refusal
        with response:
            return response.status, json.load(response)

    def add_fault(self, **rule):
        status, answer = self.call("POST", "/_dryfleet/faults", rule)
        assert status == 200, answer


@pytest.fixture(scope="session")
def dryfleet_url():
    # Under `dryfleet exec -- pytest` there is one already.
    if url := os.environ.get("DRYFLEET_URL"):
        yield url
        return
    command = shlex.split(os.environ.get("DRYFLEET_COMMAND", "dryfleet"))
    with subprocess.Popen([*command, "serve", "--port", "0"], stdout=subprocess.PIPE, text=True) as server:
        yield server.stdout.readline().split()[-1]
        server.terminate()


@pytest.fixture
def sandbox(dryfleet_url):
    return Sandbox(dryfleet_url)
