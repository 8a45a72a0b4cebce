"""Python that runs in the published page, beside `lib`."""
