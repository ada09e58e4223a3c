ARG RUST_IMAGE=rust:1.95-bookworm
ARG RUNTIME_IMAGE=debian:bookworm-slim

FROM ${RUST_IMAGE} AS build
WORKDIR /source

# The dependencies are built against empty crates, so that this layer lasts until a manifest changes.
COPY Cargo.toml Cargo.lock ./
COPY backend/Cargo.toml backend/
COPY config/Cargo.toml config/
COPY frontend/Cargo.toml frontend/
COPY kit/Cargo.toml kit/
COPY model/Cargo.toml model/
COPY pdf/Cargo.toml pdf/
COPY words/Cargo.toml words/
RUN for crate in backend config frontend kit model pdf words; do mkdir $crate/src && touch $crate/src/lib.rs; done \
    && cargo build --release --locked --package employee-portal

COPY . .
# Cargo goes by file times, and the real sources may be older than the empty ones.
RUN touch */src/lib.rs && cargo build --release --locked --package employee-portal
RUN mkdir -p /app/config /app/data

FROM ${RUNTIME_IMAGE}
# For PDFs with Chinese, Japanese, Korean, Hindi or Thai text, which the embedded font lacks.
RUN apt-get update \
    && apt-get install -y --no-install-recommends fonts-wqy-microhei fonts-lohit-deva fonts-tlwg-loma-otf \
    && rm -rf /var/lib/apt/lists/*
# The roots that the identity provider, the mail server, the webhook and PostgreSQL are checked against.
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /source/target/release/employee-portal /usr/local/bin/
COPY --from=build --chown=10001:10001 /app /app
USER 10001:10001
WORKDIR /app
ENV HOST=0.0.0.0
EXPOSE 8000 5174
ENTRYPOINT ["employee-portal"]
# Not the demo, which would answer anyone who can reach the port.
CMD ["serve"]
