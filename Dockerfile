# Two images: `--target game`, the default, and `--target stats`. See docs/containers.md.

# Any Debian image whose python3 is 3.11 or newer and has venv.
ARG BASE=python:3.11-slim-bookworm

FROM ${BASE} AS build
COPY . /src
# The last step writes Twisted's plugin cache, which the server's user would not be allowed to.
RUN python3 -m venv /opt/tlm \
    && /opt/tlm/bin/pip install --no-cache-dir --constraint /src/requirements.lock '/src[all]' \
    && install -m 755 /src/deploy/containers/health /opt/tlm/bin/tlm-health \
    && /opt/tlm/bin/twistd --help >/dev/null

FROM ${BASE} AS runtime
RUN groupadd --gid 10001 tlm \
    && useradd --uid 10001 --gid tlm --home-dir /data --shell /usr/sbin/nologin --no-log-init tlm \
    && install -d -o tlm -g tlm /data
COPY --from=build /opt/tlm /opt/tlm
ENV PATH=/opt/tlm/bin:$PATH PYTHONUNBUFFERED=1 TLM_DB=/data/tlm.sqlite
# By number, so that an orchestrator can tell that it is not root.
USER 10001:10001
WORKDIR /data
VOLUME /data

# twistd is PID 1, with no init before it. After a clean stop it sends itself SIGTERM again, which
# the kernel does not deliver to PID 1, so the status is 0. Under an init it would be 143.

FROM runtime AS stats
EXPOSE 9001
HEALTHCHECK --interval=10s --timeout=5s --start-period=20s CMD ["tlm-health", "9001", "STATS"]
ENTRYPOINT ["twistd", "-n", "--pidfile=", "tlm-stats"]
CMD []

FROM runtime AS game
EXPOSE 9000 8080 50051
HEALTHCHECK --interval=10s --timeout=5s --start-period=20s CMD ["tlm-health", "9000", "PING"]
ENTRYPOINT ["twistd", "-n", "--pidfile=", "tlm", "--web", "8080", "--grpc", "50051"]
CMD []
