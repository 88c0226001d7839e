sim_sources += files('pool.cpp', 'pool_queue.cpp', 'pool_size.cpp', 'profile.cpp')
sim_sources += files(
  'bytes.cpp',
  'disk.cpp',
  'disk_footprint.cpp',
  'file_call.cpp',
  'file_names.cpp',
  'file_operation.cpp',
  'file_path.cpp',
  'file_tree.cpp',
  'open_file.cpp',
  'real_files.cpp',
)
sim_sources += files(
  'net_acks.cpp',
  'net_bind.cpp',
  'net_epoll.cpp',
  'net_kernel.cpp',
  'net_packets.cpp',
  'net_ports.cpp',
  'net_service.cpp',
  'net_streams.cpp',
  'network.cpp',
)
