# A site with both MPIs. It takes its agent from the portal, so their versions always match.
FROM debian:bookworm-slim
RUN apt-get update \
  && apt-get install -y --no-install-recommends \
    bubblewrap ca-certificates curl default-jre-headless g++ gcc gfortran libc6-dev \
    libmpich-dev libopenmpi-dev make mpich openmpi-bin \
  && rm -rf /var/lib/apt/lists/* \
  && useradd --uid 1000 --create-home gridspan \
  && install -d -o gridspan -m 700 /site /token
COPY start-site /usr/local/bin/start-site
USER gridspan
VOLUME /site
CMD ["start-site", "/site", "/token/token"]
