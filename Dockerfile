FROM python:3.11.7-slim-bookworm AS wheel
COPY . /src
RUN pip wheel --no-deps --wheel-dir /wheel /src

FROM python:3.11.7-slim-bookworm
ENV PKBENCH_HOME=/data PKBENCH_TOOLCHAIN=/toolchain
RUN --mount=from=wheel,source=/wheel,target=/wheel --mount=source=constraints.txt,target=/constraints.txt \
    pip install --no-cache-dir --constraint /constraints.txt /wheel/*.whl \
    && useradd --create-home pkbench \
    && install -d -o pkbench /data /toolchain
USER pkbench
WORKDIR /data
EXPOSE 8000
CMD ["uvicorn", "--factory", "pkbench_api.app:create_app", "--host", "0.0.0.0", "--port", "8000"]
