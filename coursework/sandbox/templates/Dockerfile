FROM {base}
RUN python3 -m pip install --no-cache-dir --only-binary :all: {packages}
RUN MPLCONFIGDIR=/course/matplotlib python3 -c "import matplotlib.pyplot"
COPY course /course
RUN python3 -m compileall -q /course && chmod -R a+rX /course
ENV PYTHONPATH=/course HOME=/tmp MPLCONFIGDIR=/tmp/matplotlib {environment}
