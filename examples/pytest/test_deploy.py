CREATE = "/v2/projects/shop/locations/us-central1/services?serviceId=web"
SERVICE = {"template": {"containers": [{"image": "gcr.io/shop/web:1"}]}}


def deploy(sandbox):
    _, operation = sandbox.call("POST", CREATE, SERVICE)
    return sandbox.call("POST", f"/v2/{operation['name']}:wait")[1]


def test_a_deploy_gives_an_address(sandbox):
    assert deploy(sandbox)["response"]["uri"].endswith(".run.app")


def test_a_missing_image_fails_the_operation(sandbox):
    sandbox.add_fault(effect={"type": "fail", "reason": "image-not-found"})
    assert "Image 'gcr.io/shop/web:1' not found" in deploy(sandbox)["error"]["message"]
