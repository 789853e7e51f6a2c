run "deploys" {
  assert {
    condition     = google_cloud_run_v2_service.web.terminal_condition[0].state == "CONDITION_SUCCEEDED"
    error_message = "The service must be ready."
  }
}

run "a_new_image_gets_a_revision_and_keeps_the_address" {
  variables {
    image = "us-docker.pkg.dev/cloudrun/container/hello:2"
  }

  assert {
    condition     = startswith(google_cloud_run_v2_service.web.traffic_statuses[0].revision, "web-00002-")
    error_message = "The second revision must serve."
  }

  assert {
    condition     = output.uri == run.deploys.uri
    error_message = "The address must not change."
  }
}
