# The portal and its relay. The context is the root of the checkout.
FROM debian:bookworm-slim AS build
RUN apt-get update \
  && apt-get install -y --no-install-recommends default-jdk-headless maven \
  && rm -rf /var/lib/apt/lists/*
COPY . /opt/gridspan
# The script builds what a command needs. After that it needs neither Maven nor write access.
RUN /opt/gridspan/gridspan up --help && chmod -R a+rX /opt/gridspan

FROM debian:bookworm-slim
RUN apt-get update \
  && apt-get install -y --no-install-recommends \
    binaryen bubblewrap clang curl default-jre-headless jq libclang-rt-dev-wasm32 lld wasi-libc \
  && rm -rf /var/lib/apt/lists/* \
  && useradd --uid 1000 --create-home gridspan \
  && install -d -o gridspan -m 700 /data /tokens /tokens/a /tokens/b \
  && ln -s /opt/gridspan/gridspan /usr/local/bin/gridspan
COPY --from=build /opt/gridspan /opt/gridspan
USER gridspan
ENV GRIDSPAN_LISTEN=0.0.0.0 GRIDSPAN_RELAY_PORT=8081 GRIDSPAN_LOCAL_SITES=""
VOLUME /data
EXPOSE 8080 8081
HEALTHCHECK --interval=5s --start-period=2m \
  CMD ["sh", "-c", "test -s /data/admin-token && curl -fsS -o /dev/null http://127.0.0.1:8080/actuator/health"]
CMD ["gridspan", "up", "--port", "8080", "--data", "/data"]
