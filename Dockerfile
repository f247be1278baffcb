# Debian 13, for its GHDL 5, with Python 3.11 or later.
ARG PYTHON_IMAGE=python:3.11.18-slim-trixie

# Building the front end fetches Node, which stays in this stage.
FROM $PYTHON_IMAGE AS wheel
COPY . /src
RUN pip wheel --no-cache-dir --no-deps --wheel-dir /wheel /src \
    && rm -rf /src/frontend/node_modules ~/.npm ~/.cache

FROM $PYTHON_IMAGE AS installed
ENV PKBENCH_TOOLCHAIN=/toolchain PATH=/opt/pkbench/bin:$PATH
# The dependencies come first, so that a change to pkbench's own code does not fetch them again.
COPY pyproject.toml constraints.txt /src/
RUN python -m venv /opt/pkbench \
    && python -c "import tomllib; print(*tomllib.load(open('/src/pyproject.toml', 'rb'))['project']['dependencies'], sep='\n')" \
       > /src/requirements.txt \
    && /opt/pkbench/bin/pip install --no-cache-dir --constraint /src/constraints.txt --requirement /src/requirements.txt
COPY --from=wheel /wheel /wheel
COPY docker/slim.py /src/
RUN pip install --no-cache-dir --no-index /wheel/*.whl && pkbench tools --all && python /src/slim.py /toolchain

FROM $PYTHON_IMAGE
# GHDL reads VHDL; the sandbox needs libseccomp. The base has no bytecode, and its user cannot write any.
RUN apt-get update && apt-get install --yes --no-install-recommends ghdl libseccomp2 \
    && apt-get clean && rm -r /var/lib/apt/lists/* \
    && python -m compileall -q -x '/(site-packages|tests?|idlelib|lib2to3|tkinter|turtledemo)/' \
       "$(python -c "import sysconfig; print(sysconfig.get_path('stdlib'))")" \
    && useradd --create-home --uid 1000 pkbench && install -d -o pkbench /data /secrets /designs
COPY --from=installed /opt/pkbench /opt/pkbench
COPY --from=installed --chown=pkbench /toolchain /toolchain
ENV PATH=/opt/pkbench/bin:$PATH PKBENCH_HOME=/data PKBENCH_TOOLCHAIN=/toolchain
USER pkbench
WORKDIR /data
EXPOSE 8000
CMD ["pkbench", "api", "--host", "0.0.0.0", "--port", "8000"]
