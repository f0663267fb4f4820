# From the top of the repository: docker build --file examples/Dockerfile --tag openzim-fast .
FROM rust:1.95-bookworm AS build
RUN apt-get update && apt-get install -y --no-install-recommends python3-venv
COPY . /source
RUN python3 -m venv /build && /build/bin/pip wheel --no-deps --wheel-dir /wheels /source

FROM python:3.13-slim-bookworm
COPY --from=build /wheels /wheels
RUN pip install --no-cache-dir /wheels/*.whl && useradd --system zim && install -d -o zim /cache
USER zim
ENV OPENZIM_MCP_ARCHIVES_DIR=/zim OPENZIM_MCP_CACHE__DIR=/cache
EXPOSE 8000
ENTRYPOINT ["openzim-fast"]
CMD ["serve", "--transport", "http", "--host", "0.0.0.0"]
