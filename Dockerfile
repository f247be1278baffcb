FROM python:3.11.7-slim-bookworm AS base

# Building the front end fetches Node, which stays in this stage.
FROM base AS wheel
COPY . /src
RUN pip wheel --no-deps --wheel-dir /wheel /src

FROM base AS installed
ENV PKBENCH_TOOLCHAIN=/toolchain
COPY --from=wheel /wheel /wheel
COPY constraints.txt /wheel/
RUN python -m venv /opt/pkbench \
    && /opt/pkbench/bin/pip install --no-cache-dir --constraint /wheel/constraints.txt /wheel/*.whl
RUN /opt/pkbench/bin/pkbench tools && rm -r /toolchain/packages

FROM base
# GHDL reads VHDL; the sandbox needs libseccomp.
RUN apt-get update && apt-get install --yes --no-install-recommends ghdl libseccomp2 && rm -r /var/lib/apt/lists/*
RUN useradd --create-home --uid 1000 pkbench && install -d -o pkbench /data /secrets /designs
COPY --from=installed /opt/pkbench /opt/pkbench
COPY --from=installed --chown=pkbench /toolchain /toolchain
ENV PATH=/opt/pkbench/bin:$PATH PKBENCH_HOME=/data PKBENCH_TOOLCHAIN=/toolchain
USER pkbench
WORKDIR /data
EXPOSE 8000
CMD ["uvicorn", "--factory", "pkbench_api.app:create_app", "--host", "0.0.0.0", "--port", "8000"]
