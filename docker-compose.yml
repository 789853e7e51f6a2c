# docker compose up --detach --wait     the emulator, on http://127.0.0.1:4680
# docker compose run --rm terraform     `terraform test` of examples/terraform-test against it
services:
  dryfleet:
    build: .
    ports:
      - '127.0.0.1:4680:4680'
    environment:
      DRYFLEET_STATE: /data/state.json
      DRYFLEET_PUBLIC_URL: http://dryfleet:4680
    volumes:
      - state:/data

  terraform:
    image: hashicorp/terraform:1.15
    profiles: [example]
    depends_on:
      dryfleet:
        condition: service_healthy
    # `docker compose exec dryfleet dryfleet env --format dotenv` prints these for every API.
    environment:
      DRYFLEET_URL: http://dryfleet:4680
      GOOGLE_CLOUD_RUN_V2_CUSTOM_ENDPOINT: http://dryfleet:4680/v2/
      GOOGLE_COMPUTE_CUSTOM_ENDPOINT: http://dryfleet:4680/compute/v1/
      GOOGLE_PROJECT: dryfleet-project
      GOOGLE_OAUTH_ACCESS_TOKEN: sandbox-default
      GOOGLE_APPLICATION_CREDENTIALS: /example-assets/fake-google-credentials.json
      NO_PROXY: dryfleet,dryfleet:4680
    volumes:
      - ./examples/terraform-test:/example:ro
      - ./assets:/example-assets:ro
    working_dir: /work
    entrypoint: [sh, -ec]
    command:
      - |
        cp /example/* .
        terraform init
        # The alicloud provider needs the emulator's CA. From here on, only the emulator can be reached over HTTPS.
        wget -q -O ca.pem "$$DRYFLEET_URL/_dryfleet/ca.pem"
        SSL_CERT_FILE="$$PWD/ca.pem" HTTPS_PROXY="$$DRYFLEET_URL" terraform test

volumes:
  state:
