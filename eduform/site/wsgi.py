import gc
import os

from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver
from threadpoolctl import threadpool_limits

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "eduform.site.settings")
application = get_wsgi_application()

# Loading the views loads BLAS. A page's arrays are small: more threads would only fight other workers.
get_resolver().check()
threadpool_limits(1)
# Else the collector goes through all that has been imported, every few pages, and holds that page up.
gc.freeze()
