"""A live take. A socket only talks; its camera and the camera's stream do the work, in threads.

agent_socket   -> paired_camera  -> streams, and back through the channel layer to each page_socket
browser_socket -> browser_camera -> streams, and back over the same socket
"""
